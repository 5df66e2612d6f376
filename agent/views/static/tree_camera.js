// Pan and zoom. The camera lives outside the figure, so no redraw can reset it.

const READABLE_SCALE = 0.8; // card text is 11 px here
const MAX_SCALE = 2;
const MARGIN = 16;
const DRAG_THRESHOLD = 6; // a shaky click is still a click

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** `mode` is "auto" (fit, but stay readable), "whole" (fit, however small) or "manual". */
function createCamera(stage, onMove) {
  const camera = { x: MARGIN, y: MARGIN, scale: 1, mode: "auto", width: 0, height: 0, world: { width: 1, height: 1 } };
  const scaleFor = (width, height) =>
    Math.min((camera.width - 2 * MARGIN) / width, (camera.height - 2 * MARGIN) / height, 1);
  const wholeScale = () => Math.max(scaleFor(camera.world.width, camera.world.height), 0.01);

  camera.refit = () => {
    if (camera.mode === "manual") return;
    camera.scale = camera.mode === "whole" ? wholeScale() : Math.max(wholeScale(), READABLE_SCALE);
    // Pinned to the top left, where the root is, so that growth does not slide the tree about.
    const overview = camera.scale < READABLE_SCALE;
    camera.x = overview ? (camera.width - camera.world.width * camera.scale) / 2 : MARGIN;
    camera.y = MARGIN;
  };

  /** Show everything; asked again, go back to a readable size. */
  camera.toggleFit = () => {
    camera.mode = camera.mode === "whole" || wholeScale() >= READABLE_SCALE ? "auto" : "whole";
    camera.refit();
    onMove();
  };

  camera.moveTo = (x, y) => {
    // Some of the tree always stays in sight.
    const limit = (value, view, world) => clamp(value, Math.min(view / 3 - world * camera.scale, MARGIN), view * 0.66);
    camera.x = limit(x, camera.width, camera.world.width);
    camera.y = limit(y, camera.height, camera.world.height);
    camera.mode = "manual";
    onMove();
  };

  camera.panBy = (dx, dy) => camera.moveTo(camera.x + dx, camera.y + dy);

  /** Move no further than the tree's edges. */
  const moveWithin = (x, y) => {
    const limit = (value, view, world) => clamp(value, Math.min(view - world * camera.scale - MARGIN, MARGIN), MARGIN);
    camera.moveTo(limit(x, camera.width, camera.world.width), limit(y, camera.height, camera.world.height));
  };

  /** Move most of a screen in a direction. */
  camera.page = (right, down) => moveWithin(camera.x - right * camera.width * 0.7, camera.y - down * camera.height * 0.7);

  camera.zoomBy = (factor, atX = camera.width / 2, atY = camera.height / 2) => {
    const ratio = clamp(camera.scale * factor, Math.min(wholeScale(), 0.5), MAX_SCALE) / camera.scale;
    camera.scale *= ratio;
    camera.moveTo(atX - (atX - camera.x) * ratio, atY - (atY - camera.y) * ratio);
  };

  /** With `within`, only as near the centre as leaves no empty space beside the tree. */
  camera.centreOn = (box, within = false) => {
    camera.scale = Math.max(camera.scale, READABLE_SCALE);
    (within ? moveWithin : camera.moveTo)(
      camera.width / 2 - (box.x + box.width / 2) * camera.scale,
      camera.height / 2 - (box.y + box.height / 2) * camera.scale,
    );
  };

  /** The sides beyond which a good part of a box lies. */
  camera.beyond = (box) => {
    const [x, y] = [camera.x + box.x * camera.scale, camera.y + box.y * camera.scale];
    const [width, height] = [box.width * camera.scale, box.height * camera.scale];
    return {
      left: x + width * 0.2 < 0,
      right: x + width * 0.8 > camera.width,
      up: y + height * 0.2 < 0,
      down: y + height * 0.8 > camera.height,
    };
  };

  bindDrag(stage, camera);
  bindWheelAndKeys(stage, camera);
  return camera;
}

function bindDrag(stage, camera) {
  let grip = null;
  stage.addEventListener("pointerdown", (event) => {
    if (event.button === 0) grip = { x: event.clientX, y: event.clientY, fromX: camera.x, fromY: camera.y };
  });
  stage.addEventListener("pointermove", (event) => {
    if (!event.buttons) grip = null;
    if (!grip) return;
    const [dx, dy] = [event.clientX - grip.x, event.clientY - grip.y];
    if (!stage.hasPointerCapture(event.pointerId) && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
    // Captured only now: capture takes the click away from the card, which is right for a drag alone.
    stage.setPointerCapture(event.pointerId);
    camera.moveTo(grip.fromX + dx, grip.fromY + dy);
  });
  for (const type of ["pointerup", "pointercancel"]) stage.addEventListener(type, () => (grip = null));
}

function bindWheelAndKeys(stage, camera) {
  const onWheel = (event) => {
    // A plain wheel scrolls the page. A trackpad's pinch arrives as Ctrl and wheel.
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = stage.getBoundingClientRect();
    camera.zoomBy(Math.exp(-clamp(event.deltaY, -25, 25) / 120), event.clientX - left, event.clientY - top);
  };
  stage.addEventListener("wheel", onWheel, { passive: false });

  const arrows = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };
  stage.addEventListener("keydown", (event) => {
    if (!(event.key in arrows) || event.altKey || event.metaKey) return;
    event.preventDefault();
    camera.panBy(...arrows[event.key]);
  });
}
