// What the browser's tests share: the built site in a sub-folder, real Chromium, and the native program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, afterEach, before } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = path.join(ROOT, "target/web");
const FOLDER = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png" };
/** It is only there to end a test that has failed. */
export const PATIENCE = Number(process.env.PATIENCE ?? 120_000);

export const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-webgpu-adapter=swiftshader",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];
/** A software GPU takes its time over each pixel, so this is the least window with the whole layout. */
export const LAPTOP = { viewport: { width: 900, height: 600 } };
export const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });

export const scratch = mkdtempSync(path.join(tmpdir(), "vida-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** What a program prints, when it is run in the scratch folder with settings of its own. */
export function run(program, ...args) {
  const env = { ...process.env, XDG_CONFIG_HOME: scratch, XDG_CACHE_HOME: scratch };
  return execFileSync(program, args, { cwd: scratch, env, encoding: "utf8", stdio: "pipe" }).trim();
}

export const vida = (...args) => run(path.join(ROOT, "target/debug/vida"), ...args);
export const summary = (...args) => JSON.parse(vida("run", "--json", ...args));

export function counts({ generation, population }) {
  return `Generation ${generation.toLocaleString("en")}, population ${population.toLocaleString("en")}`;
}

/** A plain static host, which sends no special headers and does not know what WebAssembly is. */
export async function serve() {
  const server = createServer((request, response) => {
    const file = path.join(SITE, path.basename(request.url.replace(/\/(\?.*)?$/, "/index.html")));
    if (!request.url.startsWith(FOLDER) || !existsSync(file)) return response.writeHead(404).end();
    response.setHeader("content-type", TYPES[path.extname(file)] ?? "application/octet-stream");
    response.end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { address: `http://127.0.0.1:${server.address().port}${FOLDER}`, stop };
}

/** The program that an environment variable names, or else the first of these on the path. */
export function find(variable, ...names) {
  const places = process.env.PATH.split(path.delimiter).flatMap((folder) => names.map((it) => path.join(folder, it)));
  const found = process.env[variable] ?? places.find(existsSync);
  assert.ok(found, `there is no ${names[0]} on the path: set ${variable}`);
  return found;
}

export const launch = (flags = WEBGPU) =>
  chromium.launch({ executablePath: find("CHROMIUM", "chromium"), args: ["--disable-quic", ...flags] });

/** It runs in the page. */
async function readDatabase() {
  const answerTo = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await answerTo(indexedDB.open("vida"));
  const store = database.transaction("files").objectStore("files");
  const [paths, files] = await Promise.all([answerTo(store.getAllKeys()), answerTo(store.getAll())]);
  database.close();
  return Object.fromEntries(paths.map((it, place) => [it, new TextDecoder().decode(files[place].bytes)]));
}

/**
 * A tab with storage of its own, unless it is `beside` another. It notes all that the console says, and requests to
 * other origins.
 */
export async function openTab(browser, address, { script, beside, ...options } = LAPTOP) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = beside?.context ?? (await browser.newContext({ locale: "en-GB", permissions, ...options }));
  context.setDefaultTimeout(PATIENCE);
  const [page, complaints] = [await context.newPage(), []];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.stack));
  // Playwright begins to intercept pickers some time after it gets a listener, and the page opens one at once.
  page.on("filechooser", () => {});
  context.on("request", (request) => {
    const isOwn = /^(blob|data|file):/.test(request.url()) || request.url().startsWith(new URL(".", address).href);
    if (!isOwn) complaints.push(`a request for ${request.url()}`);
  });
  if (script) await page.addInitScript(script);
  await page.goto(address);

  /** Waits until the text of an element, or the title, holds `wanted`. It returns that text. */
  async function reads(selector, wanted) {
    const until = Date.now() + PATIENCE;
    for (;;) {
      const text = await page.locator(selector).textContent();
      if (wanted instanceof RegExp ? wanted.test(text) : text.includes(wanted)) return text;
      const hasFailed = await page.locator("#cover.failed").count();
      assert.ok(Date.now() < until && !hasFailed, `${selector} says "${text}", not ${wanted}: ${complaints}`);
      await page.waitForTimeout(50);
    }
  }

  const control = (name) => page.locator("#controls").getByLabel(name, { exact: true }).last();
  const frames = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

  /** The middle of a control, once that has come to rest. */
  async function placeOf(name) {
    for (const seen = []; ; await page.waitForTimeout(150)) {
      const { x, y, width, height } = await control(name).boundingBox();
      const place = [x + width / 2, y + height / 2];
      seen.push(`${place}`);
      if (y >= 0 && seen.length >= 5 && new Set(seen.slice(-5)).size === 1) return place;
      assert.ok(seen.length < PATIENCE / 150, `${name} does not come to rest`);
      await frames();
    }
  }

  async function press(name) {
    const place = await placeOf(name);
    await (options.hasTouch ? page.touchscreen.tap(...place) : page.mouse.click(...place));
  }

  return {
    page,
    context,
    complaints,
    reads,
    control,
    placeOf,
    press,
    frames,
    status: (wanted) => reads("#status", wanted),
    /** Presses a control as a screen reader does, wherever it has scrolled to. */
    activate: (name) => control(name).dispatchEvent("click"),

    /** The text of each file in the browser's database, by its path. */
    stored: () => page.evaluate(readDatabase),

    /** Waits until it has stored a file whose path or text holds that. */
    async hasStored(text) {
      const until = Date.now() + PATIENCE;
      while (!Object.entries(await page.evaluate(readDatabase)).flat().some((it) => it.includes(text))) {
        assert.ok(Date.now() < until, `nothing stored holds ${text}`);
        await page.waitForTimeout(100);
      }
    },

    /** The path of the file that `act` downloads. */
    async download(act) {
      const [file] = await Promise.all([page.waitForEvent("download"), act()]);
      const saved = path.join(scratch, file.suggestedFilename());
      await file.saveAs(saved);
      return saved;
    },

    /** Moves fingers along their paths, which are lists of places. */
    async touch(...paths) {
      const session = await context.newCDPSession(page);
      const send = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
      for (const step of paths[0].keys()) {
        const points = paths.map((places, id) => ({ id, x: places[step][0], y: places[step][1] }));
        await send(step === 0 ? "touchStart" : "touchMove", points);
        await page.waitForTimeout(150);
      }
      await send("touchEnd", []);
    },
  };
}

/** Gives a file of tests its site and its browser. After each test, every console must be clean. */
export function suite(launchBrowser = launch) {
  const [shared, tabs] = [{}, []];
  before(async () => Object.assign(shared, { site: await serve(), browser: await launchBrowser() }));
  afterEach(async () => {
    const complaints = tabs.flatMap((tab) => tab.complaints);
    await Promise.all(tabs.splice(0).map((tab) => tab.context.close()));
    assert.deepEqual(complaints, []);
  });
  after(async () => {
    await shared.browser.close();
    shared.site.stop();
  });
  /** `address` is whole, or else the fragment alone. */
  return async function open(address, options) {
    const tab = await openTab(shared.browser, new URL(address, shared.site.address).href, options);
    tabs.push(tab);
    // `goto` returns before a page has heard of a new fragment, while it still tells of the old world.
    const changeFragment = (fragment) =>
      new Promise((heard) => {
        addEventListener("popstate", () => heard(), { once: true });
        location.hash = fragment;
      });
    const follow = (it) =>
      it.startsWith("#") ? tab.page.evaluate(changeFragment, it) : tab.page.goto(shared.site.address + it);
    return { ...tab, site: shared.site.address, follow };
  };
}
