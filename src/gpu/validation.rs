//! Checks on every shader that a test compiles: it must translate for Metal and DirectX, and its shared structs must
//! have the same layout as in Rust.

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::{Shader, StructLayout};

thread_local! {
    /// How many shaders this thread has compiled.
    pub static COMPILED: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
}

pub(super) fn check(shader: &Shader) {
    COMPILED.set(COMPILED.get() + 1);
    let source = shader.source();
    let module = naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|error| panic!("{}: {}", shader.name, error.emit_to_string(&source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::SUBGROUP)
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}: {}", shader.name, error.emit_to_string(&source)));

    let options = msl::Options { lang_version: (2, 0), ..Default::default() };
    let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
    assert!(metal.entry_point_names.iter().all(Result::is_ok), "{} in MSL", shader.name);
    let mut text = String::new();
    let options = Default::default();
    let pipeline = Default::default();
    let direct = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None);
    assert!(direct.unwrap().entry_point_names.iter().all(Result::is_ok), "{} in HLSL", shader.name);

    shader.structs.iter().for_each(|layout| check_layout(&module, layout));
}

fn check_layout(module: &naga::Module, rust: &StructLayout) {
    let declared = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(rust.name));
    let Some(naga::TypeInner::Struct { members, span }) = declared.map(|(_, ty)| &ty.inner) else {
        panic!("WGSL has no struct {}", rust.name);
    };
    let in_wgsl = members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize));
    let in_rust = rust.offsets.iter().copied().filter(|(name, _)| !name.starts_with('_'));
    assert_eq!(in_wgsl.collect::<Vec<_>>(), in_rust.collect::<Vec<_>>(), "{}", rust.name);
    assert_eq!(*span as usize, rust.size, "the size of {}", rust.name);
}
