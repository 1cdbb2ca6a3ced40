//! The exception classes that compiled code can raise.

use std::sync::Arc;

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
    BaseException,
    KeyboardInterrupt,
    SystemExit,
    GeneratorExit,
    OSError,
    FileNotFoundError,
    PermissionError,
    EOFError,
    BufferError,
    SystemError,
    UnicodeError,
    Warning,
    UserWarning,
    RuntimeWarning,
    UnicodeEncodeError,
    UnicodeDecodeError,
    DeprecationWarning,
    FutureWarning,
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

    fn base(self) -> Option<Self> {
        Some(match self {
            Self::BaseException => return None,
            Self::Exception | Self::KeyboardInterrupt | Self::SystemExit | Self::GeneratorExit => {
                Self::BaseException
            }
            Self::IndexError | Self::KeyError => Self::LookupError,
            Self::ZeroDivisionError | Self::OverflowError | Self::FloatingPointError => {
                Self::ArithmeticError
            }
            Self::RecursionError | Self::NotImplementedError => Self::RuntimeError,
            Self::UnboundLocalError => Self::NameError,
            Self::TimeoutError | Self::FileNotFoundError | Self::PermissionError => Self::OSError,
            Self::LinAlgError | Self::UnicodeError => Self::ValueError,
            Self::UnicodeEncodeError | Self::UnicodeDecodeError => Self::UnicodeError,
            Self::UserWarning
            | Self::RuntimeWarning
            | Self::DeprecationWarning
            | Self::FutureWarning => Self::Warning,
            _ => Self::Exception,
        })
    }
}

/// One of Python's exception classes, or one of the user's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ErrorClass {
    Builtin(Exception),
    Own(Arc<OwnError>),
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OwnError {
    /// The import name of the module that defines it.
    pub module: String,
    pub name: String,
    /// At least one.
    pub bases: Vec<ErrorClass>,
}

impl From<Exception> for ErrorClass {
    fn from(class: Exception) -> Self {
        Self::Builtin(class)
    }
}

impl ErrorClass {
    pub fn module(&self) -> &str {
        match self {
            Self::Builtin(class) => class.module(),
            Self::Own(own) => &own.module,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Builtin(class) => class.name(),
            Self::Own(own) => &own.name,
        }
    }

    /// What stands for the class at run time.
    pub fn number(&self) -> u32 {
        use std::hash::BuildHasher;
        rustc_hash::FxBuildHasher.hash_one((self.module(), self.name())) as u32
    }

    pub fn bases(&self) -> Vec<Self> {
        match self {
            Self::Builtin(class) => Vec::from_iter(class.base().map(Self::Builtin)),
            Self::Own(own) => own.bases.clone(),
        }
    }

    /// Python's `issubclass`.
    pub fn is_a(&self, other: &Self) -> bool {
        self == other || self.bases().iter().any(|base| base.is_a(other))
    }

    /// The built-in class that says most about this one.
    pub fn nearest_builtin(&self) -> Exception {
        let narrower = |a: Exception, b: Exception| match Self::from(b).is_a(&a.into()) {
            true => b,
            false => a,
        };
        match self {
            Self::Builtin(class) => *class,
            Self::Own(own) => (own.bases.iter().map(Self::nearest_builtin))
                .fold(Exception::BaseException, narrower),
        }
    }
}

/// What the arguments of a raised exception are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arguments {
    None,
    Message,
    /// They follow the message, as text. The number is that of a payload that has their values.
    Listed(Option<u32>),
}

/// What is known at build time of an exception that is raised.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Thrown {
    pub class: ErrorClass,
    pub arguments: Arguments,
}

impl From<Exception> for Thrown {
    fn from(class: Exception) -> Self {
        let arguments = match class {
            Exception::KeyboardInterrupt => Arguments::None,
            _ => Arguments::Message,
        };
        let class = class.into();
        Self { class, arguments }
    }
}
