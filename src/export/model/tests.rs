//! The files are read back with independent crates.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;

use fastrand::Rng;
use glam::{IVec3, UVec3, Vec3};

use super::*;
use crate::export::tests::{export, slides};
use crate::pattern::Edges;
use crate::rule::{Dimensions, Rule};
use crate::scene::{Colouring, Look, PaletteName};
use crate::testing::{Blocking, Reference, built_in, flat, gpu};
use crate::view::{Palette, Rgb};

type Triangle = [Vec3; 3];

fn written(scene: Scene, name: &str, supports: bool) -> Result<Vec<u8>, ExportError> {
    let folder = tempfile::tempdir().unwrap();
    let footage = Footage::Scene(scene.into());
    let export = Export { supports, ..export(footage, &folder.path().join(name), None) };
    let outcome = export.write(&gpu(), &Progress::default(), |_| {}).block();
    assert_eq!(export.path.exists(), outcome.is_ok());
    outcome.map(|_| std::fs::read(&export.path).unwrap())
}

fn scene(keys: &str) -> Scene {
    Scene::clone(&slides(keys)[0])
}

/// Returns a soup with decay that touches every side of its world, and its cells' colours in model coordinates.
fn soup() -> (Scene, HashMap<IVec3, Rgb>) {
    let rule = Rule::parse("4/4/5/M", Dimensions::Three).unwrap();
    let reference =
        Reference::random(rule, UVec3::new(140, 6, 5), Edges::Torus, &mut Rng::with_seed(1));
    let ramp = Palette::named(PaletteName::Dark).ramp;
    let placed = |(cell, state): (IVec3, u8)| {
        let at = cell - reference.bounds.min;
        (at.with_y(5 - at.y), ramp.at(f32::from(state - 1) / 3.0))
    };
    let look = Look { colouring: Colouring::State, ..Look::default() };
    (Scene::of(reference.setup(), look), reference.pattern().cells().map(placed).collect())
}

fn triangles_of_stl(bytes: &[u8]) -> Vec<Triangle> {
    let triangles =
        Vec::from_iter(stl_io::create_stl_reader(&mut Cursor::new(bytes)).unwrap().map(|it| {
            let triangle = it.unwrap();
            let [a, b, c] = triangle.vertices.map(|corner| Vec3::from(corner.0));
            assert!((b - a).cross(c - a).normalize().distance(triangle.normal.0.into()) < 1e-5);
            [a, b, c]
        }));
    assert_eq!(bytes.len(), 84 + 50 * triangles.len());
    triangles
}

/// Returns the cells behind and in front of a triangle.
fn cells_at([a, b, c]: Triangle) -> [IVec3; 2] {
    let (middle, out) = ((a + b + c) / 3.0, (b - a).cross(c - a).normalize() / 2.0);
    [middle - out, middle + out].map(|place| place.floor().as_ivec3())
}

fn assert_closed(triangles: &[Triangle]) {
    let mut edges = HashMap::<[IVec3; 2], i32>::new();
    for [a, b, c] in triangles.iter().map(|it| it.map(|corner| corner.as_ivec3())) {
        for [from, to] in [[a, b], [b, c], [c, a]] {
            *edges.entry([from, to]).or_default() += 1;
            *edges.entry([to, from]).or_default() -= 1;
        }
    }
    assert!(edges.values().all(|&excess| excess == 0));
}

fn assert_encloses(triangles: &[Triangle], cells: &HashMap<IVec3, Rgb>) {
    assert_closed(triangles);
    let volume: f64 = triangles.iter().map(|[a, b, c]| f64::from(a.dot(b.cross(*c))) / 6.0).sum();
    assert!((volume - cells.len() as f64).abs() < 1e-6, "{volume} for {} cells", cells.len());
    for &triangle in triangles {
        assert_eq!(cells_at(triangle).map(|cell| cells.contains_key(&cell)), [true, false]);
    }
}

#[test]
fn an_stl_encloses_exactly_the_cells_with_no_inner_faces() {
    let (scene, cells) = soup();
    let bytes = written(scene, "a.stl", false).unwrap();
    let triangles = triangles_of_stl(&bytes);
    assert_encloses(&triangles, &cells);
    for (record, &triangle) in bytes[84..].chunks(50).zip(&triangles) {
        let [red, green, blue] = cells[&cells_at(triangle)[0]].bytes().map(|it| u16::from(it / 8));
        assert_eq!(record[48..], (0x8000 + 1024 * red + 32 * green + blue).to_le_bytes());
    }
}

#[test]
fn a_glb_has_the_same_surface_with_y_up_and_keeps_its_colours() {
    let (scene, cells) = soup();
    let file = gltf::Gltf::from_slice(&written(scene, "a.GLB", false).unwrap()).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    let corners =
        Vec::from_iter(reader.read_positions().unwrap().map(|[x, y, z]| Vec3::new(x, -z, y)));
    let colours = Vec::from_iter(reader.read_colors(0).unwrap().into_rgb_f32().map(Vec3::from));
    let indices = Vec::from_iter(reader.read_indices().unwrap().into_u32().map(|it| it as usize));
    let triangles =
        Vec::from_iter(indices.chunks(3).map(|it| [0, 1, 2].map(|corner| corners[it[corner]])));
    assert_encloses(&triangles, &cells);
    assert_eq!(primitive.bounding_box().max, [140.0, 5.0, 0.0]);
    for (indices, &triangle) in indices.chunks(3).zip(&triangles) {
        assert!(
            colours[indices[0]].distance(cells[&cells_at(triangle)[0]].linear().truncate()) < 0.005
        );
    }
}

#[test]
fn a_vox_has_every_cell_in_its_colour() {
    let (scene, cells) = soup();
    let file = dot_vox::load_bytes(&written(scene, "a.vox", false).unwrap()).unwrap();
    let cube = |voxel: &dot_vox::Voxel| {
        let dot_vox::Color { r, g, b, .. } = file.palette[usize::from(voxel.i)];
        (
            IVec3::from([voxel.x, voxel.y, voxel.z].map(i32::from)),
            Rgb(u32::from_be_bytes([0, r, g, b])),
        )
    };
    assert!(file.models[0].voxels.iter().map(cube).collect::<HashMap<_, _>>() == cells);
}

#[test]
fn with_supports_every_cube_of_a_stack_stands_on_something() {
    let keys = "pattern = 'r-pentomino'; view = 'stack'; generations = 40";
    let [plain, supported] =
        [false, true].map(|it| triangles_of_stl(&written(scene(keys), "a.stl", it).unwrap()));
    assert_closed(&supported);
    // Finds the cells whose bottom face rests neither on the print bed nor on an upward face.
    let hanging = |triangles: &[Triangle]| {
        let level = || {
            triangles.iter().filter(|[a, b, c]| a.z == b.z && b.z == c.z).map(|&it| cells_at(it))
        };
        let tops =
            HashSet::<_>::from_iter(level().filter(|[from, to]| to.z > from.z).map(|it| it[1]));
        let floors = level().filter(|[from, to]| to.z < from.z).map(|it| it[0]);
        HashSet::<_>::from_iter(floors.filter(|cell| cell.z > 0 && !tops.contains(cell)))
    };
    // The base of a ramp counts as hanging, but lies inside a cube that stands on another or on the plate.
    let mut reference = Reference::empty(Rule::LIFE, flat(64, 64), Edges::Torus);
    built_in("r-pentomino").cells().for_each(|(cell, _)| reference.set(cell, 1));
    let mut cubes = HashSet::new();
    for z in 1..=41 {
        cubes.extend(reference.pattern().cells().map(|(cell, _)| IVec3::new(cell.x, -cell.y, z)));
        reference.step(1);
    }
    let corner = cubes.iter().fold(IVec3::MAX, |corner, &cube| corner.min(cube)).with_z(0);
    assert!(hanging(&plain).len() > 100);
    assert!(
        hanging(&supported)
            .iter()
            .all(|&cell| cubes.contains(&(cell + corner - IVec3::Z)) || cell.z == 1)
    );
}

#[test]
fn what_cannot_be_a_model_is_refused_with_the_cause() {
    for (keys, name, supports, cause) in [
        ("size = 16", "a.stl", false, "choose the stack view"),
        ("size = 16; soup = 0; view = 'stack'", "a.glb", false, "empty"),
        ("rule = '4555'; size = 8", "a.stl", true, "of the stack view"),
        ("size = 16; view = 'stack'", "a.png", true, "of the stack view"),
        ("rule = '4555'; size = '300x8x8'", "a.vox", false, "300×8×8"),
        ("rule = '4555'; size = 160; soup = 0.5", "a.stl", false, "160×160×160 with 6,"),
    ] {
        let error = written(scene(keys), name, supports).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
