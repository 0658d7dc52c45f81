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

fn written(scene: Scene, name: &str, millimetres: Option<u32>) -> Result<Vec<u8>, ExportError> {
    let folder = tempfile::tempdir().unwrap();
    let footage = Footage::Scene(scene.into());
    let export = Export { millimetres, ..export(footage, &folder.path().join(name), None) };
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
            assert!((b - a).cross(c - a).normalize().distance(triangle.normal.0.into()) < 1e-3);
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

/// Asserts that each edge has one triangle on each side, and that the triangles round each corner form a single fan.
/// Returns the volume of each connected surface, which is negative for a cavity.
fn manifold_volumes(triangles: &[Triangle]) -> Vec<f64> {
    let mut fans = HashMap::<[u32; 3], HashMap<[u32; 3], [u32; 3]>>::new();
    let bits = |it: Vec3| (it + 0.0).to_array().map(f32::to_bits);
    for [a, b, c] in triangles.iter().map(|it| it.map(bits)) {
        for [corner, from, to] in [[a, b, c], [b, c, a], [c, a, b]] {
            assert!(
                fans.entry(corner).or_default().insert(from, to).is_none(),
                "an edge has too many triangles"
            );
        }
    }
    let (mut parts, mut volumes) = (HashMap::new(), Vec::new());
    for (&corner, fan) in &fans {
        let first = *fan.keys().next().unwrap();
        assert_eq!(
            std::iter::successors(Some(first), |it| Some(fan[it]).filter(|&it| it != first))
                .count(),
            fan.len()
        );
        let mut pending = Vec::from_iter((!parts.contains_key(&corner)).then_some(corner));
        volumes.extend(pending.first().map(|_| 0.0));
        while let Some(corner) = pending.pop() {
            if parts.insert(corner, volumes.len() - 1).is_none() {
                pending.extend(fans[&corner].keys());
            }
        }
    }
    for &[a, b, c] in triangles {
        volumes[parts[&bits(a)]] += a.as_dvec3().dot(b.as_dvec3().cross(c.as_dvec3())) / 6.0;
    }
    volumes
}

/// Whether a triangle is half of a cube's face, and not part of a neck.
fn is_large([a, b, c]: &Triangle) -> bool {
    (b - a).cross(c - a).length() > 0.5
}

/// Returns the cells, and those that they shut in.
fn with_cavities(cells: &HashMap<IVec3, Rgb>) -> HashSet<IVec3> {
    let end = cells.keys().fold(IVec3::ZERO, |end, &it| end.max(it + 1));
    let mut solid = HashSet::from_iter(
        crate::pattern::Region::between(IVec3::ZERO, end).pieces(UVec3::ONE).map(|it| it.min),
    );
    loop {
        let is_open = |it: IVec3| {
            IVec3::AXES
                .iter()
                .any(|&axis| !solid.contains(&(it - axis)) || !solid.contains(&(it + axis)))
        };
        let rest: HashSet<_> =
            solid.iter().copied().filter(|it| cells.contains_key(it) || !is_open(*it)).collect();
        if rest == solid {
            return solid;
        }
        solid = rest;
    }
}

fn assert_encloses(triangles: &[Triangle], cells: &HashMap<IVec3, Rgb>) {
    let volumes = manifold_volumes(triangles);
    assert!(volumes.iter().all(|&it| it > 0.0), "there is a cavity");
    let (volume, cells) = (volumes.iter().sum::<f64>(), &with_cavities(cells));
    assert!(
        (1.0..1.06).contains(&(volume / cells.len() as f64)),
        "{volume} for {} cells",
        cells.len()
    );
    let sides =
        cells.iter().flat_map(|&it| IVec3::AXES.map(|axis| [it - axis, it + axis])).flatten();
    assert_eq!(
        triangles.iter().filter(|it| is_large(it)).count(),
        2 * sides.filter(|it| !cells.contains(it)).count()
    );
    for &triangle in triangles.iter().filter(|it| is_large(it)) {
        assert_eq!(cells_at(triangle).map(|cell| cells.contains(&cell)), [true, false]);
    }
}

#[test]
fn an_stl_is_a_manifold_round_the_cells_with_no_inner_faces() {
    let (scene, cells) = soup();
    let bytes = written(scene, "a.stl", None).unwrap();
    let triangles = triangles_of_stl(&bytes);
    assert_encloses(&triangles, &cells);
    for (record, &triangle) in bytes[84..].chunks(50).zip(&triangles).filter(|it| is_large(it.1)) {
        let [red, green, blue] = cells[&cells_at(triangle)[0]].bytes().map(|it| u16::from(it / 8));
        assert_eq!(record[48..], (0x8000 + 1024 * red + 32 * green + blue).to_le_bytes());
    }
}

#[test]
fn a_glb_has_the_same_surface_with_y_up_and_keeps_its_colours() {
    let (scene, cells) = soup();
    let file = gltf::Gltf::from_slice(&written(scene, "a.GLB", None).unwrap()).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    let corners =
        Vec::from_iter(reader.read_positions().unwrap().map(|[x, y, z]| Vec3::new(x, -z, y)));
    let colours = Vec::from_iter(reader.read_colors(0).unwrap().into_rgb_f32().map(Vec3::from));
    let triangles = corners.as_chunks().0.to_vec();
    assert_encloses(&triangles, &cells);
    assert_eq!(primitive.bounding_box().max, [140.0, 5.0, 0.0]);
    for (colours, &triangle) in colours.chunks(3).zip(&triangles).filter(|it| is_large(it.1)) {
        assert!(colours[0].distance(cells[&cells_at(triangle)[0]].linear().truncate()) < 0.005);
    }
}

#[test]
fn a_vox_has_every_cell_in_its_colour() {
    let (scene, cells) = soup();
    let file = dot_vox::load_bytes(&written(scene, "a.vox", None).unwrap()).unwrap();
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
fn with_supports_a_stack_is_one_solid_in_which_no_cube_hangs() {
    let keys = "pattern = 'r-pentomino'; view = 'stack'; generations = 40";
    let triangles = |more: &str| {
        triangles_of_stl(&written(scene(&format!("{keys}; {more}")), "a.stl", None).unwrap())
    };
    let mut reference = Reference::empty(Rule::LIFE, flat(64, 64), Edges::Torus);
    built_in("r-pentomino").cells().for_each(|(cell, _)| reference.set(cell, 1));
    let mut cubes = HashSet::new();
    for z in 0..=40 {
        cubes.extend(reference.pattern().cells().map(|(cell, _)| IVec3::new(cell.x, -cell.y, z)));
        reference.step(1);
    }
    let corner = cubes.iter().fold(IVec3::MAX, |corner, &cube| corner.min(cube));
    let hanging = |triangles: Vec<Triangle>, plate: i32| {
        let is_underside = |it: &Triangle| {
            is_large(it) && (it[1] - it[0]).cross(it[2] - it[0]).normalize().z < -0.95
        };
        let above = triangles
            .into_iter()
            .filter(is_underside)
            .map(|it| cells_at(it)[0] + corner - IVec3::Z * plate);
        above.filter(|it| it.z > 0 && cubes.contains(it)).count()
    };
    assert!(hanging(triangles(""), 0) > 100);
    assert_eq!(hanging(triangles("supports = true"), 1), 0);
    for more in ["", "shape = 'smooth'", "region = 9", "hide-ash = true; rule = 'B36/S23'"] {
        let volumes = manifold_volumes(&triangles(&format!("supports = true; {more}")));
        assert_eq!(volumes.len(), 1, "{more}");
    }
}

#[test]
fn a_smooth_model_is_a_manifold_and_makes_a_lone_cell_a_ball_of_any_size() {
    let (mut soup, _) = soup();
    soup.look.shape = CellShape::Smooth;
    manifold_volumes(&triangles_of_stl(&written(soup, "a.stl", None).unwrap()));
    let lone = || scene("cells = 'o!'; view = 'stack'; shape = 'smooth'");
    let ball = triangles_of_stl(&written(lone(), "a.stl", Some(80)).unwrap());
    assert!(
        ball.as_flattened().iter().all(|it| (it.distance(Vec3::splat(40.0)) - 40.0).abs() < 5.0)
    );
    assert!(
        (ball.as_flattened().iter().map(|it| it.max_element()).fold(0.0, f32::max) - 80.0).abs()
            < 1e-3
    );
    let file = gltf::Gltf::from_slice(&written(lone(), "a.glb", Some(80)).unwrap()).unwrap();
    assert!(
        (file.meshes().next().unwrap().primitives().next().unwrap().bounding_box().max[0] - 0.08)
            .abs()
            < 1e-5
    );
}

#[test]
fn what_cannot_be_a_model_is_refused_with_the_cause() {
    for (keys, name, millimetres, cause) in [
        ("size = 16", "a.stl", None, "choose the stack view"),
        ("size = 16; soup = 0; view = 'stack'", "a.glb", None, "empty"),
        ("rule = '4555'; size = 8; supports = true", "a.stl", None, "of the stack view"),
        ("size = 16; view = 'stack'", "a.png", Some(50), "millimetres"),
        ("size = 16; view = 'stack'", "a.vox", Some(50), "millimetres"),
        ("rule = '4555'; size = '300x8x8'", "a.vox", None, "300×8×8"),
        ("rule = '4555'; size = 160; soup = 0.5", "a.stl", None, "more than 10,000,000 triangles"),
    ] {
        let error = written(scene(keys), name, millimetres).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
