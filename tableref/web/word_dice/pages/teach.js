// Asks for each face in turn, and shows what was taught.

import { get, post, request, sleep } from "/static/api.js";
import { button, el, fill, reporting } from "/static/dom.js";

const API = "/word-dice/api";
const FRAME_MS = 150;
const [camera, next, list] = ["camera", "next", "dice"].map((id) => document.getElementById(id));
const title = (word) => word[0].toUpperCase() + word.slice(1);
let state;
let wanted;
let busy = false;

const allFaces = () => state.dice.flatMap(({ die, faces }) => faces.map((face) => ({ die, ...face })));
const isWanted = (die, face) => Boolean(wanted) && wanted.die === die && wanted.face === face;

/** Goes on with the same die while it has a face to teach. */
function show(fresh) {
  state = fresh;
  const left = allFaces().filter(({ taught }) => !taught);
  wanted = left.find(({ die }) => wanted && wanted.die === die) || left[0];
  draw();
}

async function teach() {
  if (busy) return;
  busy = true;
  try {
    show(await post(`${API}/teach`, { die: wanted.die, face: wanted.face }));
    (next.querySelector("button") || document.body).focus({ preventScroll: true });
  } finally {
    busy = false;
  }
}

function want(face) {
  wanted = face;
  draw();
  next.scrollIntoView({ block: "nearest" });
}

const forget = async (die) => window.confirm(`Forget the ${die} die?`) && show(await post(`${API}/forget`, { die }));

function tile(die, face) {
  const picture = face.taught ? el("img", { src: `${API}/faces/${die}/${face.face}?at=${face.taught}`, alt: "" }) : el("span", { class: "blank" });
  return button([picture, face.name], () => want({ die, ...face }), { "aria-pressed": String(isWanted(die, face.face)) });
}

function draw() {
  fill(
    next,
    el("h2", {}, wanted ? `${title(wanted.die)} die: “${wanted.name}”` : "All seven dice are taught"),
    el("p", {}, wanted ? "Lay the die in the ring with that face up, any way round, and take your hand away." : "To teach a face again, tap it."),
    wanted && button("Take this face", teach, { class: "primary" }),
    el("p", {}, `${state.whole.length} of ${state.dice.length} dice are ready. ${state.used ? "They are read from the next game or warm-up on." : ""}`),
    el("small", {}, `For a recording, give analyze: --word-dice "${state.folder}"`),
  );
  fill(
    list,
    state.dice.map(({ die, faces }) =>
      el(
        "section",
        { class: "card stack", "aria-label": `${title(die)} die` },
        el("div", { class: "row" }, el("h2", { class: "grow" }, title(die)), faces.some(({ taught }) => taught) && button("Forget", () => forget(die), { class: "quiet" })),
        el("div", { class: "faces" }, faces.map((face) => tile(die, face))),
      ),
    ),
  );
}

async function showCamera() {
  const response = await request("/api/preview.jpg");
  if (response.status === 204) return;
  const old = camera.src;
  camera.src = URL.createObjectURL(await response.blob());
  URL.revokeObjectURL(old);
}

async function watch() {
  for (;;) await Promise.all([sleep(FRAME_MS), document.hidden || showCamera().catch(() => {})]);
}

reporting(async () => show(await get(`${API}/dice`)))();
watch();
