//! Proves what the library says of each pattern, on the unbounded plane.

use std::collections::HashSet;

use super::*;
use crate::pattern::library::{self, Category, Claim, Entry, Logic, Place, Repetition};

/// Creates worlds that share one kernel, so that it is compiled only once.
struct Prover(Arc<Kernel>);

impl Prover {
    fn of(rule: Rule) -> Self {
        let edges = if rule.is_3d() { Edges::Wall } else { Edges::Grow };
        Self(Arc::new(Kernel::new(rule, edges, 40, gpu().kernel_config())))
    }

    fn start(&self, pattern: &Pattern) -> World {
        let size = if self.0.rule.is_3d() { UVec3::splat(40) } else { flat(40, 40) };
        let setup = testing::setup(self.0.rule, size, self.0.edges, pattern.clone());
        let mut world = create(&gpu(), &setup);
        world.set_kernel(self.0.clone());
        world
    }
}

fn run_to(world: &mut World, generation: u64) -> &World {
    world.step(generation - world.generation()).block().unwrap();
    world
}

fn cells_in(world: &World, region: Region) -> Pattern {
    world.cells().read_region(&gpu(), region).block().unwrap()
}

/// Returns the shorter repetitions that would also give this one, and then this one.
fn fractions(Repetition { period, shift }: Repetition) -> impl Iterator<Item = Repetition> {
    let parts = (1..=period)
        .rev()
        .filter(move |&parts| period % parts == 0 && shift % parts as i32 == IVec3::ZERO);
    parts.map(move |parts| Repetition { period: period / parts, shift: shift / parts as i32 })
}

fn prove(entry: &'static Entry, prover: &Prover) {
    let (start, id) = (entry.file().pattern, &entry.id);
    let (frame, world) = (start.bounds().unwrap(), &mut prover.start(&start));
    let place = |[x, y, width, height]: Place| Region {
        min: frame.min + IVec3::new(x, y, 0),
        size: flat(width as u32, height as u32),
    };
    match entry.claim.clone() {
        Claim::Repeats(motion) => {
            for Repetition { period, shift } in fractions(motion) {
                let is_back = read(run_to(world, period)) == start.moved(shift);
                assert_eq!(is_back, period == motion.period, "{id} after {period}");
            }
        }
        Claim::Emits(motion) => {
            // After 300 generations the pattern has finished starting up.
            let turns = 300u64.div_ceil(motion.period);
            let (then, frame) = (turns * motion.period, frame.moved(motion.shift * turns as i32));
            let (engine, before) = (cells_in(run_to(world, then), frame), population(world));
            for Repetition { period, shift } in fractions(motion) {
                let is_back = cells_in(run_to(world, then + period), frame.moved(shift))
                    == engine.moved(shift);
                assert_eq!(is_back, period == motion.period, "{id} after {period}");
            }
            assert!(population(run_to(world, 2 * then)) > before, "{id}");
        }
        Claim::Settles { generation, population: last } => {
            // Ash is the same 12 generations later, and ships differ by the same number of cells.
            let cells = |at| HashSet::<_>::from_iter(read(run_to(world, at)).cells());
            let states: Vec<_> = (generation - 1..generation + 26).map(cells).collect();
            let moved = |at: usize| states[at].symmetric_difference(&states[at + 12]).count();
            let repeats = [0, 1, 2].map(|at| moved(at) == moved(at + 12));
            assert_eq!((states[1].len() as u64, repeats), (last, [false, true, true]), "{id}");
        }
        Claim::Replicates { generation, copies } => {
            let end = read(run_to(world, generation));
            let first = start.cells().next().unwrap().0;
            let begins_copy = |(cell, _): &(IVec3, u8)| {
                end.split(frame.moved(cell - first)).0 == start.moved(cell - first)
            };
            let found = end.cells().filter(begins_copy).count() as u64;
            assert_eq!((found, end.population()), (copies, copies * start.population()), "{id}");
        }
        Claim::Gate { logic, inputs, output } => {
            for case in 0..1u32 << inputs.len() {
                let off = (0..inputs.len()).filter(|input| case >> input & 1 == 0);
                let cells =
                    off.fold(start.clone(), |cells, input| cells.split(place(inputs[input])).1);
                let expected = match logic {
                    Logic::Not => case == 0,
                    Logic::And => case == 3,
                    Logic::Or => case != 0,
                };
                let world = &mut prover.start(&cells);
                for generation in [600, 615, 900] {
                    let is_on = !cells_in(run_to(world, generation), place(output)).is_empty();
                    assert_eq!(is_on, expected, "{id} with inputs {case:b}");
                }
            }
        }
        Claim::Primes { every, window } => {
            let passes = |&n: &u64| !cells_in(run_to(world, every * n), place(window)).is_empty();
            assert_eq!(
                Vec::from_iter((1..=30).filter(passes)),
                [2, 3, 5, 7, 11, 13, 17, 19, 23, 29]
            );
        }
    }
}

#[test]
fn life_patterns_do_what_the_library_says() {
    let prover = Prover::of(Rule::LIFE);
    let entries = library::all().iter().filter(|entry| entry.kind != Category::Showpiece);
    entries.for_each(|entry| prove(entry, &prover));
}

#[test]
fn patterns_of_other_rules_do_what_the_library_says() {
    let showpieces = library::all().iter().filter(|entry| entry.kind == Category::Showpiece);
    showpieces.for_each(|entry| prove(entry, &Prover::of(entry.rule)));
}
