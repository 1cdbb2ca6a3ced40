//! The exception classes that compiled code can raise.

use serde::{Deserialize, Serialize};

macro_rules! exceptions {
    ($($class:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[expect(clippy::enum_variant_names, reason = "these are Python's names")]
        pub enum Exception {
            $($class),*
        }

        impl Exception {
            pub const ALL: &[Self] = &[$(Self::$class),*];

            /// The name in its module.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$class => stringify!($class)),*
                }
            }
        }
    };
}

// The order is part of the C ABI: add new classes at the end.
exceptions![
    IndexError,
    ZeroDivisionError,
    ValueError,
    OverflowError,
    TypeError,
    MemoryError,
    RecursionError,
    AssertionError,
    RuntimeError,
    NotImplementedError,
    UnboundLocalError,
    NameError,
    ArithmeticError,
    FloatingPointError,
    LookupError,
    KeyError,
    AttributeError,
    StopIteration,
    TimeoutError,
    Exception,
    LinAlgError,
];

impl Exception {
    pub fn module(self) -> &'static str {
        match self {
            Self::LinAlgError => "numpy.linalg",
            _ => "builtins",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|class| class.name() == name)
    }
}
