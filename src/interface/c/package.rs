//! The files through which pkg-config and CMake find a C library.
//!
//! They name everything relative to their own folder, so they can be moved along with it.

use minijinja::context;

use crate::interface::text::render;
use crate::platform::SYSTEM_LIBRARIES;

/// pkg-config insists on a version.
const NO_VERSION: &str = "0";

pub struct Package<'a> {
    /// A name of Python's, in ASCII.
    pub name: &'a str,
    /// Numbers and dots.
    pub version: Option<&'a str>,
    /// The names of the library's files.
    pub shared: Option<String>,
    pub archive: Option<String>,
}

impl Package<'_> {
    pub fn pkg_config(&self) -> String {
        self.render(include_str!("../../../templates/package.pc.jinja"))
    }

    pub fn cmake_config(&self) -> String {
        self.render(include_str!("../../../templates/Config.cmake.jinja"))
    }

    pub fn cmake_version(&self) -> String {
        self.render(include_str!("../../../templates/ConfigVersion.cmake.jinja"))
    }

    fn render(&self, template: &str) -> String {
        let values = context! {
            name => self.name,
            version => self.version.unwrap_or(NO_VERSION),
            shared => self.shared,
            archive => self.archive,
            system_libraries => SYSTEM_LIBRARIES,
        };
        render(template, values)
    }
}
