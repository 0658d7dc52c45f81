### Notices and errors. Each begins in lower case, since it may be part of another.

## Values

expected = se esperaba { $value }
value-size = N, AxB o AxBxC, en números enteros desde 1
value-size-3d = N o AxBxC, pues este mundo es 3D
value-size-2d = N o AxB, pues este mundo es 2D
value-resolution = N o AxB, en números enteros desde 1
value-symmetry = none, mirror, mirrors, half-turn, quarter-turn, diagonal, diagonals o full, o una de Catagolue para sopas cuadradas, como D8_1 o D2_+2
value-states = un número de estados de 2 a 256
value-patch = whole, el lado de un cuadrado o un cubo, o bien disc:ANCHO o ball:ANCHO (hasta 16384)
value-edges = torus, wall, open, grow, klein, cross, sphere, tube o strip, o una variante como torus:x+5, klein:x+1 o tube:y
value-share = de 0 a 1, o un porcentaje como 35%
value-slice = x, y o z, y una profundidad como y:50%
value-qr = true, false o una dirección
value-speed = generaciones por segundo (0.01 o más), o max
value-palette = una de { $names }, o un fondo y hasta cinco colores más, como #0b1f3a,#ffcc00,#e4572e
value-amount = una cantidad con su unidad, como 512M u 8G
value-whole-number = un número entero, 0 o mayor
value-cell = una célula, como 10, -20
value-seeds = una primera y una última semilla, como 1..100
value-frame-rate = de 0.1 a 240
value-pair = dos números separados por una coma
value-words = un texto entre comillas, o uno por idioma
value-text = un texto entre comillas
value-numbers = números separados por comas
value-triple = tres números separados por comas
value-number = un número
value-truth = true o false
value-site = una dirección como https://example.org/vida/
value-language = «en» o «es»
not-one-of = { $value } no es uno de { $names }
at-line = línea { $line }: { $problem }
at-slide = diapositiva { $number }: { $problem }
in-file = { $name }: { $cause }
cells =
    { $count ->
        [one] 1 célula
       *[other] { $count } células
    }
objects =
    { $count ->
        [one] 1 objeto
       *[other] { $count } objetos
    }
states =
    { $count ->
        [one] 1 estado
       *[other] { $count } estados
    }

## Rules

rule-refused = la regla «{ $text }» { $problem }
rule-unknown = no se admite: escribe una como B3/S23, o elige un nombre de la lista
rule-table = no se admite: si es una tabla de reglas, Golly puede ejecutarla; el menú de reglas tiene los nombres que Vida conoce
rule-map = no es una regla MAP: tras MAP van 86, 22 o 6 letras en base 64, y quizá un número de estados como /3
rule-letter = tiene { $count }{ $letter }, pero ninguna disposición de { $count } vecinas lleva esa letra
rule-misspelt = no se conoce: ¿querías decir { $name }?
rule-too-many-neighbours = cuenta { $count } vecinas, pero una célula solo tiene { $neighbours }
rule-backwards = tiene el intervalo de { $first } a { $last }, que va al revés
rule-states = tiene { $states }, y una regla puede tener de 2 a { $most }
rule-unsupported = usa { $family }, lo cual no se admite
family-triangular = una cuadrícula triangular
family-margolus = la vecindad de Margolus
family-range = un alcance (Larger than Life)
family-three-parts = tres partes sin una vecindad detrás (/M o /N)
family-investigator = la familia de estados Investigator
family-alternating = la alternancia entre dos reglas
family-partitioned = una célula dividida (PCA)
family-tripod = la vecindad en trípode
family-wolfram = la numeración unidimensional de Wolfram
family-letters = letras con la vecindad V o H
family-corners = la vecindad de vértices (C)
family-edges = la vecindad de aristas (E)
family-hexahedral = la vecindad hexaédrica (H)
rule-has-marks = { $text } se leyó como { $rule }: sus estados impares están vivos
rule-may-be-3d = { $text } se leyó como la regla 2D { $rule }, pero para Bays es una regla 3D: escribe { $solid } si quieres esa

## Reading patterns

unreadable = no se puede leer: { $cause }
not-text = línea { $line }: el archivo debe guardarse como UTF-8
not-a-pattern = esto no es un patrón: se esperaba RLE, texto plano, Life 1.05 o 1.06, o macrocell
file-empty = esto no es un patrón: está vacío
file-binary = esto no es un patrón: son datos binarios, y no texto
other-format = esto es { $format }, lo cual no se admite: { $advice }
format-picture = una imagen
format-picture-advice = para convertir en células una imagen PNG, JPEG o PBM, suéltala en la ventana
format-zip = un archivo zip
format-zip-advice = descomprímelo, y abre uno de sus patrones
format-utf16 = UTF-16 sin marca de orden de bytes
format-utf16-advice = guárdalo como UTF-8
format-netpbm = una imagen (PBM, PGM o PPM)
format-mcell = un archivo de MCell de la familia { $game }
format-mcell-advice = Vida ejecuta las familias Life, Generations y Vote for Life
mcell-diversities = se omiten las diversidades del archivo, como el ruido
format-rule-table = una tabla de reglas
format-rule-table-advice = Golly puede ejecutarla
format-timeline = una línea de tiempo de Golly
format-timeline-advice = guarda uno de sus fotogramas
rule-into-cells = la regla se junta con las células: empieza otra línea tras ella
topology-unsupported = la topología «:{ $suffix }» ({ $kind }) no se admite: cámbiala por un toro (:Tw,h) o un plano con muros (:Pw,h), o quítala
topology-endless = solo un toro simple o un plano con muros puede tener un lado de 0
topology-shift = un desplazamiento solo va en un lado de un toro, o en el lado con * de una botella de Klein
topology-star = un * solo va en un lado de una botella de Klein
topology-unknown = desconocida
unreadable-value = «{ $text }» no es un valor que se pueda leer
unexpected-letter = no se esperaba { $letter } entre las células
run-too-long = la racha es más larga que cualquier mundo, cuyos lados miden como mucho { $most } células
pattern-too-wide = el patrón abarca más que cualquier mundo, cuyos lados miden como mucho { $most } células
pattern-too-heavy = las células del patrón requieren al menos { $needs }, y el límite de memoria es { $budget }
text-too-long = el texto pasa de { $most }, más de lo que ocupa cualquier mundo dentro del límite de memoria
too-much-debris = más de { $most } del texto no son células, y ese es el máximo
too-many-nodes = tiene más nodos macrocell de los que permiten su longitud y el límite de memoria
gzip-damaged = los datos gzip están dañados o incompletos ({ $cause })
not-a-node = esto no es un nodo macrocell: { $reason }
node-leaf = una hoja mide 8×8 células
node-parts = se esperaban un nivel y cuatro cuartos
node-quarters = cada cuarto debe ser un nodo anterior, de un nivel menos
node-after-rule = la regla debe ir antes de los nodos
state-beyond-rule = una célula está en el estado { $state }, pero la regla solo tiene { $states } estados
cells-off-board = las células no corresponden al tablero abierto de las líneas #VIDA: quítalas
format-newer = la versión { $version } de este formato es más reciente que las que lee este programa
boundary-state = una célula está en el estado 6, una frontera que mata a sus vecinas, lo cual no se admite: con la regla { $rule } el patrón se ejecuta sin esas células
file-3d-rule-2d = el archivo es 3D, pero su regla { $rule } es 2D
rule-needs-rle3 = la regla { $rule } es 3D, y eso solo cabe en RLE3
generation-too-large = la generación del archivo es demasiado grande para seguir contando, así que vuelve a 0
two-rules = el archivo da dos reglas, { $earlier } y luego { $rule }: se leyó la última
comments-not-utf8 = algunas letras de sus comentarios no son UTF-8, y se perdieron
no-live-cells = el patrón no tiene células vivas
no-live-cells-unread = el patrón no tiene células vivas, y no se leyó la { $quote }
position-too-far = la posición del patrón queda demasiado lejos, así que se centró
blank-rows = la línea en blanco tras cada fila no se leyó como una fila vacía
no-final-mark = el patrón no acaba en «!», así que puede estar incompleto
several-patterns = hay varios patrones, y solo se leyó el primero
quoted-line = línea { $line } ({ $start }{ $more })
rule-not-read = la { $quote } parece dar una regla, pero no se leyó: la regla es { $rule }
script-left-out = su guion de LifeViewer cambia las células con { $command }, lo cual se omitió: Vida no ejecuta guiones
cells-not-read = la { $quote } parece tener células, pero no se leyó
most-not-read = no se leyó la mayor parte del texto, empezando por la { $quote }
document-too-long = pasa de 1 GiB, más que cualquier presentación o imagen de Vida
png-damaged = este PNG está dañado: { $cause }
code-without-cells = el código { $code } solo indica una clase de objeto, y no describe sus células
code-damaged = el código { $code } está dañado o incompleto
code-of-3d = { $code } es un objeto 3D, y { $rule } es una regla 2D: elige su regla
code-of-states = { $code } tiene estados que no existen en { $rule }: elige su regla, o da su dirección en Catagolue

## Writing patterns

format-despite-name = el formato es { $format }, aunque el nombre acaba en .{ $extension }
pattern-extension = los patrones no se escriben como .{ $extension }: usa .rle, .mc, .rle3 o .cells, con o sin .gz
plaintext-3d = el texto plano no admite un mundo 3D: usa .rle3
macrocell-3d = un archivo macrocell no admite un mundo 3D: usa .rle3
plaintext-states = el texto plano tiene dos estados, y { $rule } tiene { $states }: usa .rle
plaintext-too-wide = el formato es RLE, pues el patrón es demasiado ancho para texto plano

## Scenes and decks

pattern-unknown = no hay ningún patrón incorporado que se llame «{ $asked }»: el más parecido es { $nearest }, y la biblioteca los tiene todos
pattern-is-file = «{ $name }» es el nombre de un archivo, y no de un patrón incorporado: abre el archivo (en una presentación, da su texto como `cells`)
in-its-cells = en sus células, { $cause }
dimensions-differ = { $flat } es 2D, pero { $solid } es 3D: quita una de las dos cosas
the-pattern = el patrón
the-size = el tamaño
the-view = la vista
the-rule-size = el tamaño de la regla
the-rule = la regla
the-world = el mundo
a-butterfly = una mariposa
no-such-colouring = la vista { $view } no tiene el coloreado { $colouring }: tiene { $names }
too-large-for-age = un mundo 3D solo se puede colorear por edad hasta { $side }×{ $side }×{ $side } células
does-not-fit = el patrón mide { $pattern } y no cabe en un mundo de { $world }: necesita al menos { $needs }
pattern-states = el patrón tiene una célula en el estado { $state }, pero { $rule } solo tiene { $states } estados
two-starts = un mundo parte de una sola cosa: un patrón, unas células, un archivo, un texto, una imagen, una sopa de Catagolue, o una sopa con su semilla, su zona y su simetría
out-of-range = { $key } puede ir de { $least } a { $most }
butterfly-outside = la célula de la mariposa está fuera del mundo
b0-literal = aquí B0 se aplica al pie de la letra; Golly lo emula, así que sus células difieren
margin-left-out = se omitieron las células que había fuera del tablero abierto
position-outside = la posición del patrón queda fuera del mundo, así que se centró
deck-too-long = una presentación debe ocupar menos de 1 GiB
too-many-generations = `{ $key }` puede ser como mucho { $most }
words-too-long = `{ $key }` puede tener como mucho { $most } letras
file-too-long = ocupa más de { $most }
deck-newer = esta presentación es de la versión { $later }, de un Vida más reciente, y este lee hasta la { $version }
deck-without-version = una presentación empieza con `version = { $version }`
curly-quotes = esta línea tiene comillas tipográficas, y un texto debe ir entre comillas rectas (")
no-break-space = esta línea tiene un espacio de no separación, que fuera de comillas debe ser uno normal
unknown-key = no existe la clave `{ $wrong }`: { $hint }
not-a-default = `{ $key }` no puede darse para todas las diapositivas a la vez: solo { $keys }
did-you-mean = ¿querías decir `{ $key }`?
see-decks = el manual enumera las claves, en Decks
single-brackets = una diapositiva, un paso o una marca empieza con dos corchetes a cada lado, como en [[slide.step]]
slide-gone = esa diapositiva ya no está en la presentación
no-such-slide = no hay diapositiva { $number }: la presentación tiene { $count }
no-such-step = no hay paso { $number }: la diapositiva tiene { $count }
the-deck = la presentación
needs-no-b0 = una regla sin B0, o con dos estados
needs-empty-space = una regla sin B0
needs-2d = un mundo 2D
needs-square = un mundo cuadrado

## The GPU and its worlds

no-adapter = no se encontró ningún adaptador gráfico: instala el controlador Vulkan, Metal o DirectX 12 de tu GPU (en Debian, mesa-vulkan-drivers funciona también sin GPU)
adapter-unknown = ningún adaptador coincide con { $wanted }: hay { $known }
adapter-unusable = no se puede usar el adaptador { $name }: { $reason }
adapter-cannot-draw = no puede dibujar en esta ventana
out-of-memory = el adaptador se quedó sin memoria: elige un tamaño menor
no-volumes = la pila y la vista 3D necesitan Vulkan, Metal o DirectX 12, y esto es OpenGL
driver-failed = el controlador gráfico falló: { $cause }
device-lost = se perdió el dispositivo
work-dropped = no hizo el trabajo que se le dio
work-given-up = la GPU abandonó parte de su trabajo
wrong-cells = da células erróneas para una sopa conocida
over-budget = un mundo de { $size } necesita { $needs }, y el límite de memoria es { $budget }: { $offer }
side-too-long = un mundo de { $size } es demasiado grande, pues ningún lado puede pasar de { $most }: { $offer }
nothing-fits = no cabe ningún mundo de este tipo
largest-that-fits = el mayor que cabe es de { $size }
would-crop = un mundo de { $size } dejaría células fuera: necesitan { $needs }
edges-unsuitable = los bordes «{ $edges }» necesitan { $needs }: elige toro o muro
no-room = en un mundo tan grande, { $feature } necesita { $needs }, y el límite de memoria es { $budget }
feature-colouring = ese coloreado
feature-past = mirar al pasado
feature-active-places = buscar los lugares activos
too-far = habría células a más de { $furthest } del origen
tiles-over-budget = las células necesitan { $tiles } teselas de 128×128, y en el límite de memoria de { $budget } caben { $most }
tiles-over-adapter = las células necesitan { $tiles } teselas de 128×128, y en este adaptador caben { $most }
outgrown = el mundo no puede crecer más, así que se detuvo en la generación { $generation }: { $cause }
hashlife-full = el patrón necesita más de los { $limit } de memoria que puede ocupar HashLife
would-not-fit = en la generación { $generation }, { $cause }
world-closed = el mundo se cerró antes
no-history = este mundo agota el límite de memoria, así que no guarda historial: las estelas y la pila son más cortas, y retroceder lo repite desde el principio
little-history = este mundo ocupa gran parte del límite de memoria, así que guarda poco historial: la pila puede ser más corta, y retroceder es lento

## Playing, editing and exploring

census-unsuited = un censo necesita un fondo muerto o vivo, y con { $rule } se desvanece
fate-extinct = se extinguió en la generación { $generation }
fate-still = queda inmóvil desde la generación { $generation }
fate-cycle = se repite desde la generación { $generation }, con periodo { $period }
fate-ships = se estabiliza en la generación { $generation }, mientras sus naves se alejan
world-settled = el mundo { $settled }
soup-settled = la sopa anterior { $settled }
cannot-tell-settled = no se puede saber si el mundo se ha estabilizado: { $error }
needs-2d-world = { $what } necesita un mundo 2D
feature-active-place = buscar un lugar activo
feature-butterfly = una mariposa
select-needs-sheet = las células se seleccionan en la vista plana, o en la esfera o la rosquilla
nothing-copied = no se copió nada: { $error }
click-for-butterfly = pulsa una célula: un segundo mundo evolucionará con ella invertida
stamp-cut-off = ahí quedaría cortado: hace falta un mundo de { $size }
stamp-states = el patrón tiene estados que esta regla no tiene
stamp-other-rule = el patrón es para { $own }, y este mundo usa { $rule }
click-to-stamp = pulsa para colocar el patrón
opens-alone = el patrón se abre en un mundo propio: Deshacer vuelve atrás
select-first = selecciona antes algunas células
zoom-in-to-draw = acerca la vista para dibujar una línea
object-from-start = «{ $name }» ya estaba desde el principio
object-formed = «{ $name }» ya está en la generación { $generation }
nothing-active = no hay nada activo: todo se repite en seis generaciones
point-first = señala antes un objeto
no-ship-near = no hay ninguna nave cerca: un censo las encuentra todas
ship-gone = la nave ha desaparecido
objects-gone = el mundo ha seguido, y ya no tiene ninguno de esos
place-outside = ese lugar queda fuera de este mundo, que va de { $first } a { $last }
identify-too-many = hay más de { $most } células: selecciona una parte para identificarla
nothing-to-identify = no hay células que identificar
no-patch = ningún trozo pequeño forma «{ $name }» por sí solo
patch-found = por sí solas, estas { $cells } de la generación { $generation } forman «{ $name }» en { $lead } más
advance-b0 = con una regla con B0 cambia todo el fondo, así que una parte no puede avanzar sola
advance-too-large = solo pueden avanzar solas las células de una caja de { $most } como mucho
stamp-would-die = el patrón que llevas se extinguiría en su próxima generación
b0-background = con B0 y bordes que crecen o abiertos, una célula es la que difiere del fondo, así que las mismas células pueden evolucionar ahora de otro modo
rule-of-pattern = la regla es ahora { $rule }, que es la del patrón
other-states = la nueva regla tiene otros estados, así que solo se conservan las células vivas
cells-kept = se conservaron las células
no-deck-open = no hay ninguna presentación abierta: F2 crea una diapositiva, y F5 inicia el recorrido
cannot-show-scene = no se puede mostrar la escena: { $error }
replay-stopped = detenido en la generación { $reached }, de camino a la { $goal }
no-orbit = nada orbita mientras el movimiento está reducido
explain-unsuited = las células se explican en un mundo plano o curvado, con una regla sin B0
explain-zoom-in = acércate para ver explicada cada célula

## Exports

no-ffmpeg = { $path } necesita ffmpeg, que no se encontró: instálalo, o exporta un .gif o archivos .png
ffmpeg-failed = ffmpeg falló: { $cause }
no-web-codec = este navegador no puede codificar { $path } a ese tamaño: prueba el otro formato de vídeo, menos líneas, o un GIF
web-codec-failed = el codificador de vídeo del navegador falló: { $cause }
export-extension = no se puede exportar a { $path }: indica un archivo .png, .gif, .mp4, .webm, .stl, .glb, .vox, .pdf o .html
transparent-png-only = solo un PNG puede tener el fondo transparente
supports-stack-only = los soportes son para un modelo .stl o .glb de la vista de pila
millimetres-model-only = solo un modelo .stl o .glb tiene un tamaño en milímetros
model-of-clip = un modelo es de un solo instante, y no puede ser un clip, un bucle ni un recorrido
model-of-sheet = un modelo está hecho de cubos: elige la vista de pila, o un mundo 3D
model-empty = no se ve ningún cubo, así que el modelo quedaría vacío
model-many-cells = el modelo mide { $size }, y su caja puede tener como mucho { $most } células
model-long-side = el modelo mide { $size }, y un archivo .vox admite como mucho { $most } células de lado
model-pillars = cubos sin progenitor en el modelo, que se apoyan en pilares: { $count }. Venían de fuera de su región o de células ocultas
model-many-triangles = el modelo mide { $size } y tendría más de { $most } triángulos
written-model = { $path }, de { $size } con { $cubes } cubos
no-site = no hay un sitio compilado en { $site } ({ $cause }): abre la presentación en el sitio de Vida y guárdala allí
no-site-here = este Vida se instaló sin su sitio, con el que se hace una página: abre la presentación en el sitio y guárdala allí
video-to-stream = { $path } debe ser un archivo normal
sequence-to-stream = la salida estándar solo admite una imagen
too-many-pixels = la resolución es demasiado alta: este adaptador dibuja como mucho { $side } píxeles por lado y { $most_pixels } en total
no-pixels = una imagen necesita al menos un píxel
gif-too-fast = un GIF solo se reproduce bien con un máximo de { $most_fps } fotogramas por segundo
export-no-deck = no hay ninguna presentación abierta
no-next-slide = un travelín va a la cámara de la diapositiva siguiente, y no hay ninguna
cannot-move = la cámara no puede pasar de la vista { $from } a la vista { $to }
too-late = la última generación no cabría en 63 bits
unloopable = una mariposa o un mapa de calma no pueden ponerse en bucle
no-period = el mundo no se repite en { $most } generaciones, así que no puede ponerse en bucle
flat-out-recorded = la velocidad máxima se graba como { $flat_out } generaciones por segundo
even-sides = un vídeo necesita lados pares, así que mide { $width }×{ $height }
glide-cut-short = la diapositiva { $number } dura { $seconds } s, así que su transición de { $glide } s queda cortada{ $others }: sube su duración, o baja `glide`
glide-others =
    { $count ->
        [one] , igual que en otra diapositiva
       *[other] , igual que en otras { $count } diapositivas
    }
older-frames = los fotogramas desde { $path } son más antiguos
too-many-for-picture = la imagen no lleva su escena, pues tiene demasiadas células para una presentación
missing-letters = saldrán cajas en lugar de las letras que no tiene ninguna fuente: { $letters }
written-still = { $path }: generación { $generation }
written-sequence = de { $first } a { $last }
written-frame = { $path }: un fotograma
written-clip = { $path }: { $frames } fotogramas, { $seconds } s
exported = exportado: { $written }
nothing-exported = no se exportó nada: { $error }

## The window and its files

cannot-open = no se puede abrir { $name }: { $error }
carries-no-scene = { $name } no lleva una escena
nothing-to-paste = no hay texto que pegar
cannot-paste = no se puede pegar: { $error }
copied-rle = copiado como RLE
saved = se guardó { $name }
saved-but = se guardó { $name }, pero { $warning }
would-replace = no se guardó nada: para reemplazar { $name }, elígelo por su nombre completo
nothing-saved = no se guardó nada: { $cause }
settings-not-saved = los ajustes no se guardan: { $error }
moment-not-kept = no se puede conservar este momento: { $error }
no-dialog = no se abrió ningún diálogo de archivos: instala xdg-desktop-portal o zenity. Mientras tanto puedes soltar un archivo en la ventana, o copiar y pegar
no-home-folder = no hay carpeta personal
left-unread = { $path } quedó sin leer: { $cause }
from-newer-vida = { $path } quedó sin leer: es de una versión más reciente de Vida
damaged = { $path } está dañado: { $damage }
set-aside = un archivo dañado se apartó como { $path }: { $damage }
has-no-scene = no tiene ninguna escena
cannot-write = no se puede escribir { $path }: { $cause }
kept-as = { $failure }; el archivo nuevo se conserva como { $path }
autosave-no-room = el mundo no se guarda automáticamente, pues la memoria está llena: usa Guardar…
autosave-too-large = este mundo es demasiado grande para guardarse automáticamente: usa Guardar…
autosave-failed = el mundo no se guarda automáticamente: { $cause }
world-not-saved = el mundo no se guardó: { $cause }
window-cut-off = la última ventana no se cerró bien, pero su mundo se conservó
nothing-to-resume = ninguna ventana anterior ha dejado un mundo
recent-removed = se ha quitado
deck-changed-since = ha cambiado desde entonces, así que eso no se puede deshacer
deck-saved-as = la presentación se guarda como { $path }
deck-kept-in-browser = la presentación solo está en este navegador: Guardar como… la descarga
unstored = el almacenamiento de este navegador está lleno o bloqueado, así que tu trabajo solo dura mientras esta página siga abierta: Guardar… y Guardar como… lo descargan
deck-not-changed = la presentación no se cambió: { $error }
deck-stays = la presentación queda como estaba. En { $error }
slide-updated = la diapositiva es ahora este momento
slide-removed = se quitó la diapositiva
export-stopped = se detuvo la exportación
export-under-way = hay una exportación en curso, y salir ahora la perdería
cannot-calibrate = no se puede calibrar: { $error }
keeps-failing = el mundo se cerró, pues falla una y otra vez: { $failure }
gpu-reset = la GPU se reinició, y el mundo sigue desde lo último que se guardó
gpu-wrong = esta GPU calculó mal una sopa conocida, así que no es fiable lo que Vida muestre aquí: prueba otro navegador o dispositivo
no-display = no hay pantalla en la que abrir una ventana
cannot-open-window = no se puede abrir una ventana: { $cause }
display-lost = se perdió la pantalla: Ctrl+R en la próxima ventana reanuda esta
no-monitor = no existe el monitor { $wanted }: { $known }
interrupted = interrumpido: la próxima ventana ofrecerá reanudar

## Loops

loop-open-board = el plano se recorta a un tablero abierto de { $size }, para que pueda repetirse
loop-period = el periodo es { $length }, y el bucle empieza en la generación { $first }
loop-speed = para ajustarse al periodo, la velocidad es de { $speed } generaciones por segundo

## Links

bad-link = no se puede abrir el enlace: { $error }
link-without-scene = esa dirección no indica ninguna escena: un enlace lleva sus claves tras un #
link-too-long = es demasiado largo para un enlace, que admite { $most } caracteres que se expanden hasta { $text }: usa un archivo
link-key-twice = repite la clave `{ $key }`
link-damaged = el valor de `{ $key }` está dañado o incompleto: vuelve a copiar el enlace entero
link-newer = es de la versión { $version }, de un Vida más reciente
link-deck = en su presentación, { $error }
link-many-slides = un enlace admite como mucho { $most } diapositivas
link-many-cells = las células de un enlace pueden ocupar como mucho { $most }
link-many-words = tiene demasiadas palabras, o demasiado grandes, que convertir en células: usa un archivo
link-long-caption = un rótulo de un enlace tiene como mucho { $most } caracteres
link-copied = se copió el enlace
link-copied-local = se copió el enlace, pero lleva a este equipo
no-link = no se puede crear el enlace: { $error }
clipboard-refused = el navegador no permitió copiar, así que se muestra el texto
image-too-large = { $width }×{ $height } es demasiado grande: el máximo es de { $most } píxeles o células
image-too-wide = { $width }×{ $height } es demasiado grande: un lado puede medir como mucho { $most }
image-format = no es una imagen PNG, JPEG ni PBM
image-damaged = la imagen está dañada: { $cause }
image-cut-short = la imagen está incompleta
image-without-cells = nada es tan oscuro como para vivir: inviértelo, o sube el umbral o la anchura
image-without-folder = un enlace o un navegador no puede leer una imagen por su nombre: guarda las diapositivas desde la ventana de escritorio, que incluye sus células
file-not-found = no está en la carpeta de las diapositivas ni en la colección de patrones
file-without-folder = un enlace o un navegador no puede leer un patrón por su nombre: guarda las diapositivas desde la ventana de escritorio, que incluye sus células
text-length = un texto para células tiene de 1 a { $most } letras
key-axes = `{ $key }` lleva { $count } números en este mundo, uno por eje
mark-without-place = una marca necesita la célula a la que señala, como at = [4, -2]
key-of-step = `{ $key }` va bajo un [[slide.step]]
key-of-slide = un paso no puede tener `{ $key }`: ponlo antes del primer [[slide.step]], o empieza otro [[slide]]
text-in-step = un paso no puede tener `text`: sus palabras son su `caption`, o el texto de un [[slide.step.mark]]
key-of-picture = `{ $key }` necesita `text` o `image`
many-steps = una diapositiva tiene como mucho { $steps } pasos y { $marks } marcas
pause-and-run = un paso que avanza unas generaciones se detiene tras ellas, así que no lleva `play = false`
ramp-without-speed = `ramp` necesita la velocidad, `speed`, a la que ha de llegar
stamps-too-large = los sellos de una diapositiva pueden ocupar { $most } como mucho
step-other-world = un paso conserva el tamaño, los bordes y las dimensiones de su mundo: empieza otra diapositiva
at-without-stamp = `at` necesita un `stamp`, un `erase` o un `erase-box`, o un [[slide.step.mark]] encima
stamp-outside = no cabe ahí en un mundo de { $world }
at-step = paso { $number }: { $problem }
at-mark = marca { $number }: { $problem }
qr-too-long = la diapositiva tiene demasiadas células para un código QR, así que no muestra ninguno: da a qr una dirección
mark-without-ship = la marca en { $x }, { $y } no encuentra ninguna nave que seguir, así que se queda ahí: dale un `drift`
qr-local = un código QR lleva a este equipo, al que no llega ningún teléfono: indica un Sitio público en la página Exportar
pdf-of-clip = un PDF tiene una página por diapositiva, así que no puede ser un clip, un bucle ni un travelín
pdf-in-browser = solo el programa de escritorio escribe un PDF
notes-pdf-only = solo un PDF o una página pueden llevar las notas
paper-pdf-only = solo un PDF se compone para papel
loop-of-step = un mundo cuya regla o células ha cambiado un paso no se puede repetir en bucle: exporta ese paso como PNG, y haz el bucle con el PNG
written-pdf = { $path }, con { $count ->
        [one] una página
       *[other] { $count } páginas
    }
picture-without-scene = esta imagen no lleva una escena: solo la llevan los PNG que exporta Vida, y los editores la quitan
mark-off-world = una marca tiene que estar sobre el mundo, y en la pila, sobre su capa superior
no-step-leads-here = ningún paso lleva de la diapositiva a este momento, que es anterior o de otro mundo: F2 lo convierte en diapositiva
image-opened = la imagen se ha convertido en células, una por píxel
presenter-refused = no se puede abrir la pantalla del ponente: el navegador debe permitir a esta página una ventana emergente
part-removed = se ha quitado de la diapositiva
hunt-unsuited = una caza en 3D necesita que el espacio vacío siga vacío, y con { $rule } no es así
hunt-patch = una caza es para sopas pequeñas: su parche mide como mucho { $most } celdas
catagolue-seed = «{ $seed }» no es una semilla de Catagolue: una tiene hasta { $most } letras, cifras y signos, sin espacios ni barras
catagolue-symmetry = Vida no tiene sopas de Catagolue con la simetría «{ $name }»: entre las que tiene están C1, C2_4, D2_+1, D4_x1 y D8_1
catagolue-two-symmetries = la dirección de la sopa ya tiene su simetría, así que no des otra
catagolue-page = esa no es la dirección de una sopa, que lleva /hashsoup/
catagolue-flat = las sopas de Catagolue son 2D, pero { $rule } es una regla 3D
hunts-differ = las cazas difieren en «{ $flag }»: { $one } y { $other }
hunts-overlap = las cazas se solapan: la semilla { $seed } se contaría dos veces
no-hunt = no es una caza guardada por Vida: { $cause }
hunt-newer = es una caza de una versión posterior de Vida
hunt-elsewhere = otra ventana está cazando las mismas sopas
hunt-not-kept = esta caza no se está guardando: { $problem }
hunt-inconsistent = es una caza cuyo campo «{ $field }» no puede ser correcto
hunt-explodes = { $rule } explota: casi ninguna de sus sopas se asienta, sino que crecen o siguen cambiando
value-densities = una densidad como 35%, o un intervalo de como mucho 10 000 como 5%..95%:5%
