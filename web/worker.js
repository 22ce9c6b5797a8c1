// The web worker: starts Python, and then answers one command line at a time.

import { loadPyodide } from "./runtime/pyodide.mjs";

const SIGALRM = 14;
const POLLS_PER_LOOK = 64;
const RING_AGAIN_MS = 200;
const WARM_UP = ["check", "1 + x <= exp(x)"];
// As in a worker process; and nothing of the notes is kept.
const ENVIRONMENT = { PYTHONHASHSEED: "0", PACSYM_CACHE: "off" };
const runtime = new URL("runtime/", import.meta.url).href;

// Python polls element 0 for a signal. A shared array, the usual way, needs headers that a static
// host does not send. So this stand-in reads the clock itself.
const alarm = {
  due: Infinity,
  polls: 0,
  get 0() {
    if (++this.polls % POLLS_PER_LOOK || performance.now() < this.due) return 0;
    this.due = performance.now() + RING_AGAIN_MS;
    return SIGALRM;
  },
  set 0(_) {},
};

function setAlarm(seconds) {
  alarm.due = performance.now() + 1000 * seconds;
  postMessage({ kind: "limit", seconds });
}

async function download(name) {
  const response = await fetch(runtime + name);
  if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
  return response;
}

// An import cannot wait for a promise.
function downloadNow(name) {
  const request = new XMLHttpRequest();
  request.open("GET", runtime + name, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${name}: ${request.status} ${request.statusText}`);
  return request.response;
}

async function start() {
  const starting = loadPyodide({ env: ENVIRONMENT, stdin: () => null });
  const libraries = await (await download("libraries.json")).json();
  const archives = libraries.first.map(async (name) => (await download(name)).arrayBuffer());
  const [python, ...contents] = await Promise.all([starting, ...archives]);
  const unpack = (content) => python.unpackArchive(content, "wheel", { extractDir: home });
  const home = python.runPython("import site; site.getsitepackages()[0]");
  contents.forEach(unpack);

  const later = new Map(Object.entries(libraries.later));
  function fetchLibrary(module) {
    if (!later.has(module)) return;
    const due = alarm.due;
    alarm.due = Infinity; // A half-unpacked library would stay broken.
    try {
      unpack(downloadNow(later.get(module)));
      later.delete(module);
      python.runPython("import importlib; importlib.invalidate_caches()");
    } finally {
      alarm.due = due;
    }
  }

  const bridge = python.pyimport("bridge");
  const progress = (done, total, unit) => postMessage({ kind: "progress", done, total, unit });
  bridge.start(setAlarm, progress, fetchLibrary);
  python.setInterruptBuffer(alarm);
  const answer = (...request) => {
    const copies = request.map((part) => python.toPy(part));
    try {
      return JSON.parse(bridge.answer(...copies));
    } finally {
      copies.forEach((copy) => copy.destroy());
    }
  };
  answer(WARM_UP, []);
  return answer;
}

const fail = (error) => postMessage({ kind: "failure", message: String(error.message ?? error) });
const started = start();
started.then(() => postMessage({ kind: "ready" }), fail);

onmessage = async ({ data: { argv, files } }) => {
  const answer = await started;
  try {
    const begun = performance.now();
    const reply = answer(argv, files);
    postMessage({ kind: "reply", reply: { ...reply, seconds: (performance.now() - begun) / 1000 } });
  } catch (error) {
    fail(error);
  }
};
