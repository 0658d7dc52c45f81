// What a `SoupPool` tells the CPU.

// The kinds of event in which a soup leaves its place. Any lower number is the slot of a clump that was seen in it.
const SETTLED = 0xfffffffdu;
const UNSETTLED = 0xfffffffeu;
const CROWDED_OUT = 0xffffffffu;

struct Event {
    seed: vec2u,
    generation: u32,
    kind: u32,
}

// Up to 32 cells of one plane, of a clump or a whole soup.
struct ExportedRow {
    first: vec3i,
    plane: u32,
    // The clump's key, or the soup's seed.
    owner: vec2u,
    // Zero for a clump.
    generation: u32,
    // The population of the whole, by which the CPU sees whether it has every row.
    population: u32,
    @size(16) bits: u32,
}

struct Report {
    // How many of the offered soups have been asked for, which may be more than there are.
    taken: atomic<u32>,
    event_count: atomic<u32>,
    row_count: atomic<u32>,
    // The CPU sees from this whether the adapter has done the work at all.
    rounds: u32,
    // How often the clump in each slot of the table has been counted.
    counts: array<atomic<u32>, SLOTS>,
    events: array<Event, EVENTS>,
    rows: array<ExportedRow>,
}

@group(0) @binding(6) var<storage, read_write> report: Report;

fn report_event(place: u32, generation: u32, kind: u32) {
    report.events[atomicAdd(&report.event_count, 1)] = Event(soups[place].seed, generation, kind);
}

fn export_row(row: ExportedRow) {
    if row.bits != 0 {
        let at = atomicAdd(&report.row_count, 1);
        if at < arrayLength(&report.rows) {
            report.rows[at] = row;
        }
    }
}
