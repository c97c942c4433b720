// Short words for drawing on a 2D canvas.

export type Brush = CanvasRenderingContext2D;
export type Paint = string | CanvasGradient;

export const TAU = 2 * Math.PI;
export const INK = "#0b0d14";

export function brushOf(canvas: HTMLCanvasElement): Brush {
  const brush = canvas.getContext("2d");
  if (!brush) throw new Error("this browser has no 2D canvas");
  return brush;
}

export function newBrush(width: number, height: number): Brush {
  return brushOf(Object.assign(document.createElement("canvas"), { width, height }));
}

export function css(colour: number, alpha = 1): string {
  return `rgba(${colour >> 16},${(colour >> 8) & 255},${colour & 255},${alpha})`;
}

/** The colour that is `share` of the way from one to the other. */
export function mix(from: number, to: number, share: number): number {
  const channel = (shift: number): number =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

/** A number from 0 to 1 that depends only on these integers, so that tiles agree at their edges. */
export function noise(x: number, y: number, salt = 0): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(salt + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function radial(
  brush: Brush,
  x: number,
  y: number,
  radius: number,
  ...stops: string[]
): CanvasGradient {
  const gradient = brush.createRadialGradient(x, y, 0, x, y, radius);
  stops.forEach((stop, index) => gradient.addColorStop(index / (stops.length - 1), stop));
  return gradient;
}

function finish(brush: Brush, paint: Paint, outline: number): void {
  if (outline > 0) {
    brush.lineJoin = "round";
    brush.lineWidth = 2 * outline;
    brush.strokeStyle = INK;
    brush.stroke();
  }
  brush.fillStyle = paint;
  brush.fill();
}

function trace(brush: Brush, xy: readonly number[]): void {
  brush.beginPath();
  for (let i = 0; i < xy.length; i += 2) brush.lineTo(xy[i], xy[i + 1]);
}

export function oval(
  brush: Brush,
  [x, y, radiusX, radiusY = radiusX]: readonly number[],
  paint: Paint,
  outline = 0,
): void {
  brush.beginPath();
  brush.ellipse(x, y, radiusX, radiusY, 0, 0, TAU);
  finish(brush, paint, outline);
}

export function shape(brush: Brush, xy: readonly number[], paint: Paint, outline = 0): void {
  trace(brush, xy);
  brush.closePath();
  finish(brush, paint, outline);
}

export function line(
  brush: Brush,
  xy: readonly number[],
  width: number,
  paint: Paint,
  outline = 0,
): void {
  if (outline > 0) line(brush, xy, width + 2 * outline, INK);
  trace(brush, xy);
  brush.lineCap = brush.lineJoin = "round";
  brush.lineWidth = width;
  brush.strokeStyle = paint;
  brush.stroke();
}
