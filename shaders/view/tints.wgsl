// The colourings of a sheet, as `Tint` numbers them.

const CELLS = 0u;
const ACTIVITY = 1u;
const SETTLING = 2u;
const DIFFERENCE = 3u;
const AUTO = 4u;
const AGE = 5u;
const SIGNALS = 6u;
