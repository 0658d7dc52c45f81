//! Joins WGSL files behind a short generated prelude.

use std::fmt::Write;

/// Includes the text of the named files in `shaders/`.
macro_rules! wgsl {
    ($($name:literal),+) => {
        &[$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))),+]
    };
}
pub(crate) use wgsl;

/// Declares a struct that WGSL declares too, with the `LAYOUT` by which tests compare the two.
macro_rules! shared_struct {
    ($(#[$doc:meta])* $vis:vis struct $name:ident {
        $($(#[$field_doc:meta])* $field_vis:vis $field:ident: $type:ty,)+
    }) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        $vis struct $name { $($(#[$field_doc])* $field_vis $field: $type,)+ }

        impl $name {
            $vis const LAYOUT: $crate::gpu::StructLayout = $crate::gpu::StructLayout {
                name: stringify!($name),
                size: size_of::<Self>(),
                offsets: &[$((stringify!($field), std::mem::offset_of!(Self, $field))),+],
            };
        }
    };
}
pub(crate) use shared_struct;

#[cfg_attr(not(test), expect(dead_code, reason = "only tests compare layouts"))]
pub struct StructLayout {
    pub name: &'static str,
    pub size: usize,
    /// Fields that begin with `_` are padding.
    pub offsets: &'static [(&'static str, usize)],
}

pub struct Shader {
    pub name: &'static str,
    files: &'static [&'static str],
    #[cfg_attr(not(test), expect(dead_code, reason = "only tests compare layouts"))]
    pub(super) structs: &'static [StructLayout],
    constants: Vec<(&'static str, u32)>,
    generated: String,
}

/// Shaders with equal keys have the same source, provided that each list of files has a unique name.
pub(super) type ShaderKey = (&'static str, Vec<(&'static str, u32)>, String);

impl Shader {
    pub const fn new(
        name: &'static str,
        files: &'static [&'static str],
        structs: &'static [StructLayout],
    ) -> Self {
        Self { name, files, structs, constants: Vec::new(), generated: String::new() }
    }

    pub fn with_constant(mut self, name: &'static str, value: impl Into<u32>) -> Self {
        self.constants.push((name, value.into()));
        self
    }

    pub fn with_code(mut self, code: &str) -> Self {
        self.generated += code;
        self
    }

    pub(super) fn identity(&self) -> ShaderKey {
        (self.name, self.constants.clone(), self.generated.clone())
    }

    pub(super) fn is_generated(&self) -> bool {
        !self.generated.is_empty()
    }

    pub(super) fn compute_entries(&self) -> impl Iterator<Item = &'static str> {
        let declarations = self.files.iter().flat_map(|file| file.split("\n@compute").skip(1));
        declarations.filter_map(|text| Some(text.split_once("fn ")?.1.split_once('(')?.0))
    }

    pub fn source(&self) -> String {
        let mut source = String::new();
        for (name, value) in &self.constants {
            _ = writeln!(source, "const {name} = {value};");
        }
        source += &self.generated;
        for file in self.files {
            self.unroll(&file.lines().collect::<Vec<_>>(), &mut source);
        }
        source
    }

    /// Copies `lines` to `out`, writing out each iteration of any loop of the form
    /// `for (var i = 0; i < CONSTANT; i++) { // unroll`. A block `if CONSTANT == 1 {` is kept or left out here, since
    /// thousands of dead branches are slow for a driver to remove.
    ///
    /// Drivers will not unroll loops, because naga adds a counter to each. Unrolling matters because an array stays in
    /// registers only if every index into it is a constant.
    fn unroll(&self, mut lines: &[&str], out: &mut String) {
        while let [line, rest @ ..] = lines {
            lines = rest;
            let value_of =
                |name: &str| self.constants.iter().find(|it| it.0 == name).map(|it| it.1);
            let (counter, turns) = match Vec::from_iter(line.split_whitespace())[..] {
                ["for", _, counter, _, _, _, _, limit, .., "unroll"] => (
                    Some(counter),
                    value_of(limit.trim_end_matches(';')).expect("a loop up to a constant"),
                ),
                ["if", flag, "==", "1", "{"] if let Some(value) = value_of(flag) => (None, value),
                _ => {
                    _ = writeln!(out, "{line}");
                    continue;
                }
            };
            let closing = format!("{}}}", &line[..line.len() - line.trim_start().len()]);
            let length =
                rest.iter().position(|line| line.starts_with(&closing)).expect("a closed block");
            assert!(rest[length] == closing, "`{line}` cannot have an `else`");
            // Browsers warn of unreachable code after a bare block that jumps away.
            let jumps = ["return", "break", "continue", "discard"];
            let is_jump = |line: &&str| jumps.iter().any(|it| line.trim_start().starts_with(it));
            let may_jump = counter.is_none() && rest[..length].iter().any(is_jump);
            for turn in 0..turns {
                out.push_str(if may_jump { "if true {\n" } else { "{\n" });
                counter.inspect(|counter| _ = writeln!(out, "const {counter} = {turn};"));
                self.unroll(&rest[..=length], out);
            }
            lines = &rest[length + 1..];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_branch_is_resolved_and_leaves_no_unreachable_code() {
        const FILE: &str =
            "if A == 1 {\n    x++;\n}\nif B == 1 {\n    y++;\n}\nif A == 1 {\n    return;\n}\nz++;";
        let shader =
            Shader::new("", &[FILE], &[]).with_constant("A", true).with_constant("B", false);
        assert_eq!(
            Vec::from_iter(shader.source().split_whitespace()).join(" "),
            "const A = 1; const B = 0; { x++; } if true { return; } z++;"
        );
    }
}
