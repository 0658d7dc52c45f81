//! The library, as another program sees it.

use vida::{Gpu, View, World};

use crate::Folder;

#[test]
fn it_gives_the_program_s_cells_and_a_picture_that_the_program_opens() {
    let (folder, gpu) = (Folder::new(), Gpu::new().unwrap());
    let mut world = World::soup(&gpu, "HighLife", &[70, 50], 0.4, 9).unwrap();
    world.step(3).unwrap();
    let flags = "--rule HighLife --size 70x50 --soup 0.4 --seed 9 --generations 3";
    assert_eq!(world.to_rle().unwrap(), folder.output(&format!("run {flags} --output -")));
    world.render(View::Torus, [64, 48]).unwrap().save_png(folder.path("it.png")).unwrap();
    let reopened = folder.json("run it.png --generations 0");
    assert_eq!(reopened["population"], world.cells().unwrap().len());

    let mut blinker = World::from_pattern(&gpu, "3o!").unwrap();
    blinker.step(1).unwrap();
    let places = Vec::from_iter(blinker.cells().unwrap().iter().map(|cell| cell.position));
    assert_eq!(places, [[0, -1, 0], [0, 0, 0], [0, 1, 0]]);
}

#[test]
fn it_refuses_bad_input_by_name() {
    let gpu = Gpu::new().unwrap();
    let soup = |rule, size: &[u32], density| World::soup(&gpu, rule, size, density, 1);
    let world = soup("Life", &[8, 8], 0.5).unwrap();
    for (refusal, cause) in [
        (soup("B9/S", &[8, 8], 0.5).err(), "B9"),
        (soup("Life", &[8, 0], 0.5).err(), "size"),
        (soup("Life", &[8, 8], f64::NAN).err(), "density"),
        (soup("Life", &[1 << 20, 1 << 20], 0.5).err(), "budget"),
        (World::from_pattern(&gpu, "hello").err(), "pattern"),
        (world.render(View::Life3d, [8, 8]).err(), "3D"),
        (world.render(View::Flat, [0, 8]).err(), "pixel"),
    ] {
        let said = refusal.expect(cause).to_string();
        assert!(said.contains(cause), "{said}");
    }
}
