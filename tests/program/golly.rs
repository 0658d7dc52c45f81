//! Agreement with `bgolly`, through files that each writes and the other reads.

use assert_cmd::Command;

use crate::Folder;

/// Runs a file to the given generation in `bgolly`, and saves the result as `golly.rle`.
fn bgolly(folder: &Folder, file: &str, generation: u32) {
    let text = folder.read(file);
    let rule = text.split("rule = ").nth(1).unwrap().split([':', '\n']).next().unwrap();
    let has_decay = !rule.starts_with(['B', 'M']) || rule.ends_with("/4");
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

/// Steps a file in both programs, and compares the results.
fn assert_agrees(folder: &Folder, file: &str, generations: u32, what: &str) {
    folder.output(&format!("run {file} --generations {generations} --output vida.rle"));
    bgolly(folder, file, generations);
    assert!(cells(folder, "vida.rle") == cells(folder, "golly.rle"), "{what} at {generations}");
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
        assert_agrees(&folder, "start.rle", generations, &world);

        // Both programs centre a file that has no position.
        folder.write("later.rle", folder.read("golly.rle"));
        assert_agrees(&folder, "later.rle", 17, &format!("{world} from Golly"));
    }
}

#[test]
fn golly_reads_the_macrocell_files_that_vida_writes() {
    let folder = Folder::new();
    for (rule, algorithm) in
        [("B3/S23", "HashLife"), ("B3/S23:T90,50", "HashLife"), ("345/2/4", "Generations")]
    {
        folder.output(&format!(
            "run --rule {rule} --patch 50 --seed 1 --generations 0 --output start.rle"
        ));
        folder.output("run start.rle --generations 9 --output later.mc");
        folder.output("run later.mc --generations 30 --output vida.rle");
        let arguments = format!("-q -q -a {algorithm} -m 39 -o golly.rle later.mc");
        Command::new("bgolly").args(arguments.split(' ')).current_dir(&folder.0).assert().success();
        assert!(cells(&folder, "vida.rle") == cells(&folder, "golly.rle"), "{rule}");
    }
}

/// Returns a random MAP rule without B0, with the given number of base64 letters.
fn map_rule(letters: usize, rng: &mut fastrand::Rng) -> String {
    let mut letter =
        || rng.choice(('A'..='Z').chain('a'..='z').chain(['+', '/']).collect::<Vec<_>>()).unwrap();
    format!("MAPR{}A", String::from_iter((2..letters).map(|_| letter())))
}

#[test]
fn every_other_grid_agrees_with_golly() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(3));
    let grids = "K40*,20 K41,21* K140*+1,20 K9,30*+1 K9*+1,8 K10,8 C40,21 S30 S131 T30+5,20 T31,200-70 T0,20 T131,0 P30,0 P0,140";
    for (case, grid) in grids.split(' ').enumerate() {
        let lopsided = [map_rule(86, &mut rng), "B2/S34H".into(), map_rule(22, &mut rng) + "/4"];
        for rule in ["B34/S34", &lopsided[case % 3]] {
            folder.output(&format!(
                "run --rule {rule}:{grid} --seed {case} --generations 0 --output start.rle"
            ));
            assert_agrees(&folder, "start.rle", 150, &format!("{rule}:{grid}"));
        }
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
    let maps = [(86, ""), (22, ""), (6, ""), (86, "/4"), (6, "/4")]
        .map(|it| map_rule(it.0, &mut rng) + it.1);
    let others = "B2-a/S12 345/2/4 2/13/21 23/2/200 12-a/2-k3/5 B2/S013V B2/S34H 13/24/4H \
                  B017/S1 B0134/S0135678 B01/S2V B013/S2H";
    for (case, rule) in
        others.split(' ').chain(hensel.iter().chain(&maps).map(String::as_str)).enumerate()
    {
        let world = format!("--rule {rule} --size 40 --edges grow --seed {case}");
        folder.output(&format!("run {world} --generations 0 --output start.rle"));
        for generations in [if case == 0 { 700 } else { 30 }, 7] {
            assert_agrees(&folder, "start.rle", generations, rule);
        }
    }
}

/// Each entry is one of Golly's pattern files, its kind, and the period that its name or comments give.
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
fn breeders_are_named_by_their_growth() {
    for name in ["breeder.lif", "spacefiller.rle"] {
        let found =
            Folder::new().json(&format!("identify /usr/share/golly/Patterns/Life/Breeders/{name}"));
        assert_eq!(found["kind"], "breeder", "{name}");
    }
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
        // This rake's period is adjustable, to 4508 + 32 n.
        ("Rakes/c4-sideways-rake", "puffer", 4508 + 32 * 50),
        ("Rakes/c5-adjustable-rake", "puffer", 165),
        ("Rakes/forward-LWSS-rake-p90", "puffer", 90),
        ("Rakes/p270-frothing-puffer-rake", "puffer", 270),
        ("Rakes/spider-rake", "puffer", 360),
    ]);
}
