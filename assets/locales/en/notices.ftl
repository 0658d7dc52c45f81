### Notices and errors. Each begins in lower case, since it may be part of another.

# Advice names a control in the window, and a flag or a command in the terminal, where only English is spoken.
-place =
    { PLACE() ->
        [window] { $window }
       *[terminal] { $terminal }
    }
-memory-flag =
    { PLACE() ->
        [window] { "" }
       *[terminal] { " " }(--memory changes { $what })
    }

## Values

expected = expected { $value }
value-size = N, WxH or WxHxD, in whole numbers from 1 up
value-size-3d = N or WxHxD, as this world is 3D
value-size-2d = N or WxH, as this world is 2D
value-resolution = N or WxH, in whole numbers from 1
value-symmetry = none, mirror, mirrors, half-turn, quarter-turn, diagonal, diagonals or full, or one of Catagolue's for square soups, such as D8_1 or D2_+2
value-states = a number of states from 2 to 256
value-patch = whole, the side of a square or cube, or disc:WIDTH or ball:WIDTH (up to 16384)
value-edges = torus, wall, open, grow, klein, cross, sphere, tube or strip, or a variant such as torus:x+5, klein:x+1 or tube:y
value-share = 0 to 1, or a percentage such as 35%
value-slice = x, y or z, and a depth such as y:50%
value-qr = true, false or an address
value-speed = generations a second (0.01 or more), or max
value-palette = one of { $names }, or a background and up to five more colours, such as #0b1f3a,#ffcc00,#e4572e
value-amount = an amount with its unit, such as 512M or 8G
value-whole-number = a whole number, 0 or more
value-cell = a cell, such as 10, -20
value-seeds = a first and a last seed, such as 1..100
value-frame-rate = 0.1 to 240
value-pair = two numbers with a comma between them
value-words = a text in quotes, or one for each language
value-text = a text in quotes
value-numbers = numbers with commas between them
value-triple = three numbers with commas between them
value-number = a number
value-truth = true or false
value-site = an address such as https://example.org/vida/
value-language = en or es
not-one-of = { $value } is not one of { $names }
at-line = line { $line }: { $problem }
at-slide = slide { $number }: { $problem }
in-file = { $name }: { $cause }
cells =
    { $count ->
        [one] 1 cell
       *[other] { $count } cells
    }
objects =
    { $count ->
        [one] 1 object
       *[other] { $count } objects
    }
states =
    { $count ->
        [one] 1 state
       *[other] { $count } states
    }

## Rules

rule-refused = the rule "{ $text }" { $problem }
rule-unknown = is not supported: write one such as B3/S23, or pick a name from { -place(window: "the menu of rules", terminal: "`vida list rules`") }
rule-table = is not supported: if it names a rule table, Golly can run it; { -place(window: "the menu of rules", terminal: "`vida list rules`") } has the names that Vida knows
rule-map = is no MAP rule: MAP is followed by 86, 22 or 6 letters of base 64, and then perhaps by a number of states such as /3
rule-letter = has { $count }{ $letter }, but no arrangement of { $count } neighbours has that letter
rule-misspelt = is not known: did you mean { $name }?
rule-too-many-neighbours = counts { $count } neighbours, but a cell has only { $neighbours } neighbours
rule-backwards = has the range { $first } to { $last }, which runs backwards
rule-states = has { $states }, and a rule may have 2 to { $most }
rule-unsupported = uses { $family }, which is not supported
family-triangular = a triangular grid
family-margolus = the Margolus neighbourhood
family-range = a range (Larger than Life)
family-three-parts = three parts with no neighbourhood after them (/M or /N)
family-investigator = the Investigator family of states
family-alternating = alternation between two rules
family-partitioned = a partitioned cell (PCA)
family-tripod = the tripod neighbourhood
family-wolfram = Wolfram's one-dimensional numbering
family-letters = letters with the V or H neighbourhood
family-corners = the corner neighbourhood (C)
family-edges = the edge neighbourhood (E)
family-hexahedral = the hexahedral neighbourhood (H)
rule-has-marks = { $text } was read as { $rule }: its odd states are alive
rule-may-be-3d = { $text } was read as the 2D rule { $rule }, but Bays means a 3D rule by it: write { $solid } for that

## Reading patterns

unreadable = cannot be read: { $cause }
not-text = line { $line }: the file must be saved as UTF-8
not-a-pattern = this is not a pattern file: expected RLE, plaintext, Life 1.05 or 1.06, or macrocell
file-empty = this is not a pattern file: it is empty
file-binary = this is not a pattern file: it is binary data, and not text
other-format = this is { $format }, which is not supported: { $advice }
format-picture = a picture
format-picture-advice = { -place(window: "to make cells of a PNG, JPEG or PBM picture, drop it on the window", terminal: "--image makes cells of a PNG, JPEG or PBM picture, and so does a drop on the window") }
format-zip = a zip archive
format-zip-advice = unpack it, and open a pattern in it
format-utf16 = UTF-16 with no byte-order mark
format-utf16-advice = save it as UTF-8
format-netpbm = a picture (PBM, PGM or PPM)
format-mcell = an MCell file of the family { $game }
format-mcell-advice = Vida runs the families Life, Generations and Vote for Life
mcell-diversities = the file's diversities, such as noise, are left out
format-rule-table = a rule table
format-rule-table-advice = Golly can run it
format-timeline = a Golly timeline
format-timeline-advice = save one frame of it
rule-into-cells = the rule runs into the cells: start a new line after it
topology-unsupported = the topology ":{ $suffix }" ({ $kind }) is not supported: change it to a torus (:Tw,h) or a walled plane (:Pw,h), or take it off{ -place(window: "", terminal: ". Over a file, --edges and --size choose another") }
topology-endless = only a plain torus or a walled plane can have a side of 0
topology-shift = a shift belongs on one side of a torus, or on a Klein bottle's side with the *
topology-star = a * belongs on one side of a Klein bottle
topology-unknown = unknown
unreadable-value = "{ $text }" is not a value that can be read
unexpected-letter = unexpected { $letter } among the cells
run-too-long = the run is longer than any world, whose sides are at most { $most } cells
pattern-too-wide = the pattern spans more than any world, whose sides are at most { $most } cells
pattern-too-heavy = the pattern's cells need at least { $needs }, and the memory budget is { $budget }{ -memory-flag(what: "it") }
text-too-long = the text is over { $most }, more than any world within the memory budget takes{ -memory-flag(what: "the budget") }
too-much-debris = more than { $most } of the text is not cells, which is the most that may be
too-many-nodes = it has more macrocell nodes than its length and the memory budget allow
gzip-damaged = the gzip data is damaged or cut short ({ $cause })
not-a-node = this is not a macrocell node: { $reason }
node-leaf = a leaf is 8×8 cells
node-parts = expected a level and four quarters
node-quarters = each quarter must be an earlier node, one level down
node-after-rule = the rule must come before the nodes
state-beyond-rule = a cell is in state { $state }, but the rule has only { $states } states
cells-off-board = the cells do not match the open board on the #VIDA lines: take those out
format-newer = version { $version } of this format is newer than this program reads
boundary-state = a cell is in state 6, a boundary that kills its neighbours, which is not supported: { -place(window: "under the rule", terminal: "with --rule") } { $rule } the pattern runs without such cells
file-3d-rule-2d = the file is 3D, but its rule { $rule } is 2D
rule-needs-rle3 = the rule { $rule } is 3D, which only RLE3 can hold
generation-too-large = the file's generation is too large to count on from, so it starts again from 0
two-rules = the file gives two rules, { $earlier } and then { $rule }: the last was read
comments-not-utf8 = some letters in its comments are not UTF-8, and were lost
no-live-cells = the pattern has no live cells
no-live-cells-unread = the pattern has no live cells, and { $quote } was not read
position-too-far = the pattern's position is too far out, so it was centred
blank-rows = the blank line after every row was not read as an empty row
no-final-mark = the pattern has no final "!", so it may have been cut short
several-patterns = there are several patterns, and only the first was read
quoted-line = line { $line } ({ $start }{ $more })
rule-not-read = { $quote } seems to give a rule, but was not read: the rule is { $rule }
script-left-out = its LifeViewer script changes the cells with { $command }, which was left out: Vida runs no scripts
cells-not-read = { $quote } looks like cells, but was not read
most-not-read = most of the text was not read, beginning with { $quote }
document-too-long = it is over 1 GiB, which no deck or picture of Vida's is
png-damaged = this PNG is damaged: { $cause }
code-without-cells = the code { $code } only tells a kind of object, and does not spell its cells
code-damaged = the code { $code } is damaged or cut short
code-of-3d = { $code } is a 3D object, and { $rule } is a 2D rule: choose its own rule
code-of-states = { $code } has states that { $rule } lacks: choose its own rule, or give its address on Catagolue

## Writing patterns

format-despite-name = the format is { $format }, though the name ends in .{ $extension }
pattern-extension = patterns are not written as .{ $extension }: use .rle, .mc, .rle3 or .cells, with or without .gz
plaintext-3d = plaintext cannot hold a 3D world: use .rle3
macrocell-3d = a macrocell file cannot hold a 3D world: use .rle3
plaintext-states = plaintext has two states, and { $rule } has { $states }: use .rle
plaintext-too-wide = the format is RLE, as the pattern is too wide for plaintext

## Scenes and decks

pattern-unknown = there is no built-in pattern called "{ $asked }": the nearest is { $nearest }, and { -place(window: "the library has", terminal: "`vida list patterns` names") } them all
pattern-is-file = "{ $name }" is the name of a file, and not of a built-in pattern{ -place(window: ": open the file (in a deck, give its text as `cells`)", terminal: ": give it as FILE, with no --pattern (in a deck, give its text as `cells`)") }
in-its-cells = in its cells, { $cause }
dimensions-differ = { $flat } is 2D, but { $solid } is 3D: leave one of them out
the-pattern = the pattern
the-size = the size
the-view = the view
the-rule-size = the rule's size
the-rule = the rule
the-world = the world
a-butterfly = a butterfly
no-such-colouring = the { $view } view has no colouring by { $colouring }: it has { $names }
too-large-for-age = a 3D world can be coloured by age only up to { $side }×{ $side }×{ $side } cells
does-not-fit = the pattern is { $pattern } and does not fit a { $world } world: it needs at least { $needs }
pattern-states = the pattern has a cell in state { $state }, but { $rule } has only { $states } states
two-starts = a world starts from only one of a pattern, cells, a file, a text, an image, a soup of Catagolue's, and a soup with its seed, patch and symmetry
out-of-range = { $key } can be from { $least } to { $most }
butterfly-outside = the butterfly's cell is outside the world
b0-literal = B0 is run literally here; Golly emulates it, so its cells differ
margin-left-out = the cells outside the open board were left out
position-outside = the pattern's position is outside the world, so it was centred
deck-too-long = a deck must be under 1 GiB
too-many-generations = `{ $key }` can be at most { $most }
words-too-long = `{ $key }` can have at most { $most } letters
file-too-long = it is longer than { $most }
deck-newer = this deck is of version { $later }, from a newer Vida, and this one reads up to { $version }
deck-without-version = a deck begins with `version = { $version }`
curly-quotes = this line has curly quotes, and a text must stand between straight ones (")
no-break-space = this line has a no-break space, which must be a plain one outside quotes
unknown-key = unknown key `{ $wrong }`: { $hint }
not-a-default = `{ $key }` cannot be given for all slides at once: only { $keys } can
did-you-mean = did you mean `{ $key }`?
see-decks = { -place(window: "the manual lists the keys, under Decks", terminal: "see docs/decks.md") }
single-brackets = a slide, a step or a mark begins with two brackets on each side, as in [[slide.step]]
slide-gone = that slide is no longer in the deck
no-such-slide = there is no slide { $number }: the deck has { $count }
no-such-step = there is no step { $number }: the slide has { $count }
the-deck = the deck
needs-no-b0 = a rule without B0, or with two states
needs-empty-space = a rule without B0
needs-2d = a 2D world
needs-square = a square world

## The GPU and its worlds

no-adapter = no graphics adapter found: install your GPU's Vulkan, Metal or DirectX 12 driver (on Debian, mesa-vulkan-drivers also runs without a GPU)
adapter-unknown = no adapter matches { $wanted }: there is { $known }
adapter-unusable = the adapter { $name } cannot be used: { $reason }
adapter-cannot-draw = it cannot draw to this window
out-of-memory = the adapter ran out of memory: choose a smaller size
no-volumes = the stack and the 3D view need Vulkan, Metal or DirectX 12, and this is OpenGL
driver-failed = the graphics driver failed: { $cause }
device-lost = the device was lost
work-dropped = it did not do the work that it was given
work-given-up = the GPU gave up some of its work
wrong-cells = it gives wrong cells for a known soup
over-budget = a { $size } world needs { $needs }, and the memory budget is { $budget }: { $offer }{ -memory-flag(what: "the budget") }
side-too-long = a { $size } world is too large, as no side can pass { $most }: { $offer }
nothing-fits = no world of this kind fits
largest-that-fits = the largest that fits is { $size }
would-crop = a { $size } world would cut cells off: they need { $needs }
edges-unsuitable = { $edges } edges need { $needs }: choose torus or wall
no-room = { $feature } of so large a world needs { $needs }, and the memory budget is { $budget }{ -memory-flag(what: "it") }
feature-colouring = that colouring
feature-past = a look at the past
feature-active-places = finding the active places
too-far = cells would be more than { $furthest } from the origin
tiles-over-budget = the cells need { $tiles } tiles of 128×128, and the memory budget of { $budget } holds { $most }{ -memory-flag(what: "it") }
tiles-over-adapter = the cells need { $tiles } tiles of 128×128, and this adapter holds { $most }
outgrown = the world cannot grow any more, so it stopped at generation { $generation }: { $cause }
hashlife-full = the pattern needs more than the { $limit } of memory that HashLife may take
would-not-fit = at generation { $generation }, { $cause }
world-closed = the world was closed first
no-history = this world fills the memory budget, so it keeps no history: trails and the stack are shorter, and a rewind replays from the start{ -memory-flag(what: "the budget") }
little-history = this world fills much of the memory budget, so it keeps little history: the stack may be shorter, and a rewind is slow{ -memory-flag(what: "the budget") }

## Playing, editing and exploring

census-unsuited = a census needs a background that is dead or alive, and under { $rule } it decays
fate-extinct = died out at generation { $generation }
fate-still = stands still from generation { $generation }
fate-cycle = repeats from generation { $generation }, with period { $period }
fate-ships = settles at generation { $generation }, as its ships fly off
world-settled = the world { $settled }
soup-settled = the soup before this one { $settled }
cannot-tell-settled = cannot tell whether the world has settled: { $error }
needs-2d-world = { $what } needs a 2D world
feature-active-place = finding an active place
feature-butterfly = a butterfly
select-needs-sheet = cells are selected in the flat view, or on the sphere or doughnut
nothing-copied = nothing was copied: { $error }
click-for-butterfly = click a cell: a second world will run with it flipped
stamp-cut-off = it would be cut off there: that needs a { $size } world
stamp-states = the pattern has states that this rule lacks
stamp-other-rule = the pattern is for { $own }, and this world runs { $rule }
click-to-stamp = click to put the pattern down
opens-alone = the pattern opens in a world of its own: Undo goes back
select-first = select some cells first
zoom-in-to-draw = zoom in to draw a line
object-from-start = the { $name } was there from the start
object-formed = the { $name } is there by generation { $generation }
nothing-active = nothing is active: everything repeats within six generations
point-first = point at an object first
no-ship-near = there is no ship near: a census finds them all
ship-gone = the ship is gone
objects-gone = the world has moved on, and has no more of those
place-outside = that place is outside this world, which runs from { $first } to { $last }
identify-too-many = there are more than { $most } cells: select a part to identify
nothing-to-identify = there are no cells to identify
no-patch = no small patch makes the { $name } by itself
patch-found = by themselves, these { $cells } from generation { $generation } make the { $name } in { $lead } more
advance-b0 = under a rule with B0 the whole background changes, so a part cannot be advanced alone
advance-too-large = only cells in a box of at most { $most } can be advanced alone
stamp-would-die = the pattern in hand would die out in its next generation
b0-background = under B0, a cell on grow or open edges is one that differs from the background, so the same cells may now run differently
rule-of-pattern = the rule is now { $rule }, which the pattern is for
other-states = the new rule has other states, so only live cells are kept
cells-kept = the cells were kept
no-deck-open = no deck is open: F2 makes a slide, and F5 plays the tour
cannot-show-scene = the scene cannot be shown: { $error }
replay-stopped = stopped at generation { $reached }, on the way to { $goal }
no-orbit = nothing orbits while motion is reduced
explain-unsuited = cells are explained on a flat or bent world, under a rule without B0
explain-zoom-in = zoom in to see each cell explained

## Exports

no-ffmpeg = { $path } needs ffmpeg, which was not found: install it, or export a .gif or .png files
ffmpeg-failed = ffmpeg failed: { $cause }
no-web-codec = this browser cannot encode { $path } at that size: try the other video format, fewer lines, or a GIF
web-codec-failed = the browser's video encoder failed: { $cause }
export-extension = cannot export to { $path }: name a .png, .gif, .mp4 or .webm file, an .stl, .glb or .vox model, a .pdf or an .html page
transparent-png-only = only a PNG can have a transparent background
supports-stack-only = supports are for an .stl or .glb model of the stack view
millimetres-model-only = only an .stl or .glb model has a size in millimetres
model-of-clip = a model is of one moment, and cannot be a clip, a loop or a move
model-of-sheet = a model is made of cubes: choose the stack view, or a 3D world
model-empty = no cubes are shown, so the model would be empty
model-many-cells = the model is { $size }, and its box may hold at most { $most } cells
model-long-side = the model is { $size }, and a .vox file holds at most { $most } cells a side
model-pillars = cubes with no parent in the model, which stand on pillars: { $count }. They came from outside its region, or from hidden cells
model-many-triangles = the model is { $size }, and would have more than { $most } triangles
written-model = { $path }, { $size } with { $cubes } cubes
no-site = there is no built site in { $site } ({ $cause }): { -place(window: "open the deck on Vida's site, and save it there", terminal: "run `scripts/web --build` or `scripts/web --install` in Vida's source, or name one with --site") }
no-site-here = this Vida was installed without its site, from which a page is made: open the deck on the site, and save it there
video-to-stream = { $path } must be a plain file
sequence-to-stream = standard output can take only one picture
too-many-pixels = the resolution is too high: this adapter draws at most { $side } pixels a side and { $most_pixels } in all
no-pixels = a picture needs at least one pixel
gif-too-fast = a GIF plays true at up to { $most_fps } frames a second
export-no-deck = no deck is open
no-next-slide = a move goes to the camera of the next slide, and there is none
cannot-move = the camera cannot move from the { $from } view to the { $to } view
too-late = the last generation would not fit in 63 bits
unloopable = a butterfly or a settling map cannot be looped
no-period = the world does not repeat within { $most } generations, so it cannot be looped
flat-out-recorded = flat out is recorded as { $flat_out } generations a second
even-sides = video needs even sides, so it is { $width }×{ $height }
glide-cut-short = slide { $number } lasts { $seconds } s, so its glide of { $glide } s is cut short{ $others }: raise { -place(window: "In a clip", terminal: "`seconds` or --frames") }, or lower `glide`
glide-others =
    { $count ->
        [one] , as in 1 more slide
       *[other] , as in { $count } more slides
    }
older-frames = the frames from { $path } on are older ones
too-many-for-picture = the picture carries no scene, as its cells are too many for a deck
missing-letters = there will be boxes for letters that no font here has: { $letters }
written-still = { $path }: generation { $generation }
written-sequence = { $first } to { $last }
written-frame = { $path }: one frame
written-clip = { $path }: { $frames } frames, { $seconds } s
exported = exported { $written }
nothing-exported = nothing was exported: { $error }

## The window and its files

cannot-open = cannot open { $name }: { $error }
carries-no-scene = { $name } carries no scene
nothing-to-paste = there is no text to paste
cannot-paste = cannot paste: { $error }
copied-rle = copied as RLE
saved = saved { $name }
saved-but = saved { $name }, but { $warning }
would-replace = nothing was saved: to replace { $name }, choose it by its whole name
nothing-saved = nothing was saved: { $cause }
settings-not-saved = settings are not saved: { $error }
moment-not-kept = this moment cannot be kept: { $error }
no-dialog = no file dialog opened: install xdg-desktop-portal or zenity. Meanwhile you can drop a file on the window, or copy and paste
no-home-folder = there is no home folder
left-unread = { $path } was left unread: { $cause }
from-newer-vida = { $path } was left unread: it is from a newer version of Vida
damaged = { $path } is damaged: { $damage }
set-aside = a damaged file was set aside as { $path }: { $damage }
has-no-scene = it has no scene
cannot-write = cannot write { $path }: { $cause }
kept-as = { $failure }; the new file is kept as { $path }
autosave-no-room = the world is not being saved as you go, as the memory budget is full: Ctrl+S saves it
autosave-too-large = this world is too large to be saved as you go: Ctrl+S saves it
autosave-failed = the world is not being saved as you go: { $cause }
world-not-saved = the world was not saved: { $cause }
window-cut-off = the last window did not close as it should, but its world was kept
nothing-to-resume = no earlier window has left a world
recent-removed = it has been removed
deck-changed-since = it has changed since, so that cannot be undone
deck-saved-as = the deck is saved as { $path }
deck-kept-in-browser = the deck is only in this browser: Save as… downloads it
unstored = this browser's storage is full or blocked, so your work lasts only while this page is open: Save… and Save as… download it
deck-not-changed = the deck was not changed: { $error }
deck-stays = the deck stays as it was. In { $error }
slide-updated = the slide is now this moment
slide-removed = the slide was removed
export-stopped = the export was stopped
export-under-way = an export is under way, and quitting now would lose it
cannot-calibrate = cannot calibrate: { $error }
keeps-failing = the world was closed, since it keeps failing: { $failure }
gpu-reset = the GPU was reset, and the world goes on from its last save
gpu-wrong = this GPU got a known soup wrong, so what Vida shows here cannot be trusted: try another browser or device
no-display = no display to open a window on{ -place(window: "", terminal: ": `vida render` and `vida run` work without one") }
cannot-open-window = cannot open a window: { $cause }
display-lost = the display went away: Ctrl+R in the next window resumes this one
no-monitor = there is no monitor { $wanted }: { $known }
interrupted = interrupted: the next window will offer to resume

## Loops

loop-open-board = the plane is cut to an open board of { $size }, so that it can repeat
loop-period = the period is { $length }, and the loop begins at generation { $first }
loop-speed = to fit the period, the speed is { $speed } generations a second

## Links

bad-link = the link cannot be opened: { $error }
link-without-scene = that address names no scene: a link has its keys after a #
link-too-long = it is too long for a link, which holds { $most } letters that unpack to { $text }: use a file
link-key-twice = it gives `{ $key }` twice
link-damaged = its `{ $key }` is damaged or cut short: copy the whole link again
link-newer = it is of version { $version }, from a newer Vida
link-deck = in its deck, { $error }
link-many-slides = a link holds at most { $most } slides
link-many-cells = the cells of a link may take at most { $most }
link-many-words = it has too many or too large words to make into cells: use a file
link-long-caption = a caption in a link has at most { $most } letters
link-copied = the link was copied
link-copied-local = the link was copied, but it leads to this computer
no-link = there is no link to this: { $error }
clipboard-refused = the browser did not allow copying, so the text is shown instead
image-too-large = { $width }×{ $height } is too large: the most is { $most } pixels or cells
image-too-wide = { $width }×{ $height } is too large: a side can be at most { $most }
image-format = it is not a PNG, JPEG or PBM picture
image-damaged = the picture is damaged: { $cause }
image-cut-short = the picture is cut short
image-without-cells = nothing is dark enough to be alive: invert it, or raise its threshold or its width
image-without-folder = a link or a browser cannot read a picture by its name: save the deck from the desktop window, which puts the cells in it
file-not-found = it is neither in the deck's folder nor in the collection of patterns
file-without-folder = a link or a browser cannot read a pattern by its name: save the deck from the desktop window, which puts the cells in it
text-length = a text for cells has from 1 to { $most } letters
key-axes = `{ $key }` takes { $count } numbers in this world, one for each axis
mark-without-place = a mark needs the cell that it points at, such as at = [4, -2]
key-of-step = `{ $key }` belongs under a [[slide.step]]
key-of-slide = a step cannot have `{ $key }`: put it above the first [[slide.step]], or begin another [[slide]]
text-in-step = a step cannot have `text`: its words are its `caption`, or the text of a [[slide.step.mark]]
key-of-picture = `{ $key }` needs `text` or `image`
many-steps = a slide has at most { $steps } steps and { $marks } marks
pause-and-run = a step that runs some generations pauses after them, so it takes no `play = false`
ramp-without-speed = `ramp` needs the `speed` that it is to reach
stamps-too-large = the stamps of one slide may take { $most } at most
step-other-world = a step keeps the size, edges and dimensions of its world: begin another slide
at-without-stamp = `at` needs a `stamp`, an `erase` or an `erase-box`, or a [[slide.step.mark]] above it
stamp-outside = it does not fit there in a { $world } world
at-step = step { $number }: { $problem }
at-mark = mark { $number }: { $problem }
qr-too-long = the slide has too many cells for a QR code, so it shows none: give qr an address
mark-without-ship = the mark at { $x }, { $y } finds no ship to follow, so it stays there: give it a `drift`
qr-local = a QR code leads to { -place(window: "this computer", terminal: "the site that scripts/web serves on this computer") }, which no phone can reach: { -place(window: "name a public Site on the Export page", terminal: "name a public one in Site, or with --base") }
pdf-of-clip = a PDF has a page for each slide, so it { -place(window: "cannot be a clip, a loop or a move", terminal: "takes no --frames, --loop or --move-to") }
pdf-in-browser = only the desktop program writes a PDF
notes-pdf-only = only a PDF or a page can have the notes
paper-pdf-only = only a PDF is laid out for paper
loop-of-step = a world whose rule or cells a step has changed cannot be looped: render that step as a PNG, and loop the PNG
written-pdf = { $path }, with { $count ->
        [one] one page
       *[other] { $count } pages
    }
picture-without-scene = this picture carries no scene: only the PNGs that Vida exports do, and editors drop it{ -place(window: "", terminal: ". --image makes cells of its pixels") }
mark-off-world = a mark has to be on the world, and in the stack on its top layer
no-step-leads-here = no step leads from the slide to this moment, which is earlier or in another world: F2 makes it a slide
image-opened = the picture has become cells, one for each pixel
presenter-refused = the presenter’s screen cannot be opened: a browser must allow this page a pop-up
part-removed = it has been removed from the slide
hunt-unsuited = a hunt in 3D needs empty space to stay empty, which under { $rule } it does not
hunt-patch = a hunt is for small soups: its patch is at most { $most } cells wide
catagolue-seed = “{ $seed }” is no seed of Catagolue's: one has up to { $most } letters, digits and signs, with no spaces or slashes
catagolue-symmetry = Vida has no soups of Catagolue's with the symmetry “{ $name }”: those that it has include C1, C2_4, D2_+1, D4_x1 and D8_1
catagolue-two-symmetries = the soup's address has its symmetry already, so give no other
catagolue-page = that is not the address of a soup, which has /hashsoup/ in it
catagolue-flat = Catagolue's soups are 2D, but { $rule } is a 3D rule
hunts-differ = the hunts differ in their { $flag }: { $one } and { $other }
hunts-overlap = the hunts overlap: seed { $seed } would be counted twice
no-hunt = it is no hunt that Vida saved: { $cause }
hunt-newer = it is a hunt from a later version of Vida
hunt-elsewhere = another window is hunting the same soups
hunt-not-kept = this hunt is not being saved: { $problem }
hunt-inconsistent = it is a hunt whose “{ $field }” cannot be right
hunt-explodes = { $rule } explodes: most of its soups never settle, but grow or go on changing
value-densities = a density such as 35%, or a range of at most 10,000 such as 5%..95%:5%
