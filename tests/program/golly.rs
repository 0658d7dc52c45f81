//! Agreement with `bgolly`, through files that each writes and the other reads.

use assert_cmd::Command;

use crate::Folder;

/// Runs a file on to a generation, and saves it as `golly.rle`.
fn bgolly(folder: &Folder, file: &str, generation: u32) {
    let has_decay = !folder.read(file).contains("rule = B");
    let algorithm = if has_decay { "Generations" } else { "QuickLife" };
    let arguments = format!("-q -q -a {algorithm} -m {generation} -o golly.rle {file}");
    let outcome = Command::new("bgolly").args(arguments.split(' ')).current_dir(&folder.0).output();
    assert!(outcome.expect("bgolly is needed: scripts/setup installs it").status.success());
}

/// A file's size and cells, without its position, which `bgolly` does not write.
fn cells(folder: &Folder, file: &str) -> String {
    let text = folder.read(file);
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    let size = lines.next().unwrap().split(", rule").next();
    size.into_iter().chain(lines).collect()
}

#[test]
fn random_rules_on_bounded_worlds_agree_with_golly() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(1));
    for case in 0..10 {
        let mut digits = |first| String::from_iter((first..='8').filter(|_| rng.u8(..5) < 2));
        let rule =
            if case < 2 { "B3/S23".into() } else { format!("B{}/S{}", digits('1'), digits('0')) };
        let (width, height, generations) = (rng.u32(3..300), rng.u32(3..200), rng.u32(1..90));
        let world = format!("--rule {rule}:{}{width},{height}", ["T", "P"][case % 2]);
        folder.output(&format!("run {world} --seed {case} --generations 0 --output start.rle"));
        folder.output(&format!("run start.rle --generations {generations} --output vida.rle"));
        bgolly(&folder, "start.rle", generations);
        assert!(cells(&folder, "vida.rle") == cells(&folder, "golly.rle"), "{world}");

        // Both centre a file with no position.
        folder.write("later.rle", folder.read("golly.rle"));
        folder.output("run later.rle --generations 17 --output vida.rle");
        bgolly(&folder, "later.rle", 17);
        assert!(cells(&folder, "vida.rle") == cells(&folder, "golly.rle"), "{world} from Golly");
    }
}

#[test]
fn every_family_of_rule_agrees_with_golly_on_the_plane() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(2));
    let mut lettered = |first: usize| {
        let item = |count: usize| {
            let letters = "ceaiknjqrytwz".chars().take([0, 2, 6, 10, 13][count.min(8 - count)]);
            format!("{count}{}", String::from_iter(letters.filter(|_| rng.bool())))
        };
        String::from_iter((first..8).map(item))
    };
    let hensel = [(); 5].map(|()| format!("B{}/S{}", lettered(2), lettered(1)));
    let others = "B2-a/S12 345/2/4 2/13/21 23/2/200 12-a/2-k3/5 B2/S013V B2/S34H 13/24/4H \
                  B017/S1 B0134/S0135678 B01/S2V B013/S2H";
    for (case, rule) in others.split(' ').chain(hensel.iter().map(String::as_str)).enumerate() {
        let world = format!("--rule {rule} --size 40 --edges grow --seed {case}");
        folder.output(&format!("run {world} --generations 0 --output start.rle"));
        for generations in [if case == 0 { 700 } else { 30 }, 7] {
            folder.output(&format!("run start.rle --generations {generations} --output vida.rle"));
            bgolly(&folder, "start.rle", generations);
            assert!(
                cells(&folder, "vida.rle") == cells(&folder, "golly.rle"),
                "{rule} at {generations}"
            );
        }
    }
}

/// Each is a file of Golly's with its kind, and the period that its name or its comments give.
fn assert_identified(files: &[(&str, &str, u64)]) {
    for &(name, kind, period) in files {
        let found =
            Folder::new().json(&format!("identify /usr/share/golly/Patterns/Life/{name}.rle"));
        assert!(found["kind"] == kind && found["period"] == period, "{name}: {found}");
    }
}

#[test]
fn a_gun_and_a_rake_of_odd_periods_are_identified() {
    assert_identified(&[
        ("Guns/gun-p165mwss", "gun", 165),
        ("Rakes/2c5-engineless-rake-p185", "puffer", 185),
        // A fuse burns in its wake, more slowly. It lays a pair of blocks for each 9 cells, at c/2.
        ("Puffers/pi-fuse-puffer", "puffer", 18),
    ]);
}

#[test]
#[ignore = "takes ten minutes"]
fn so_are_gollys_larger_ones() {
    assert_identified(&[
        ("Guns/2c5-spaceship-gun-p416", "gun", 416),
        ("Guns/p59-gun-with-Snark-reflectors", "gun", 59),
        ("Guns/period-52-glider-gun", "gun", 52),
        ("Guns/vacuum-cleaner", "gun", 46),
        ("Puffers/c4-diagonal-puffer", "puffer", 4284),
        ("Puffers/p100-H-track-puffer", "puffer", 100),
        ("Puffers/puffer-2c5", "puffer", 10150),
        ("Rakes/2c5-spaceship-rake-p240", "puffer", 240),
        ("Rakes/c2-Cordership-rake", "puffer", 240),
        ("Rakes/c3-forward-rake-p159", "puffer", 159),
        // It is adjustable, to 4508 + 32 n.
        ("Rakes/c4-sideways-rake", "puffer", 4508 + 32 * 50),
        ("Rakes/c5-adjustable-rake", "puffer", 165),
        ("Rakes/forward-LWSS-rake-p90", "puffer", 90),
        ("Rakes/p270-frothing-puffer-rake", "puffer", 270),
        ("Rakes/spider-rake", "puffer", 360),
    ]);
}
