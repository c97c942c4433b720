import type { Point } from "../src/index.js";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Which part of the room is on the screen. */
export class Camera {
  /** The point of the room at the middle of the screen. */
  x = 0;
  y = 0;
  /** CSS pixels for each unit. */
  scale = 1;
  width = innerWidth;
  height = innerHeight;

  toScreen({ x, y }: Point): Point {
    return {
      x: (x - this.x) * this.scale + this.width / 2,
      y: (y - this.y) * this.scale + this.height / 2,
    };
  }

  toRoom({ x, y }: Point): Point {
    return {
      x: (x - this.width / 2) / this.scale + this.x,
      y: (y - this.height / 2) / this.scale + this.y,
    };
  }

  /** What is on the screen, and `margin` units round it. */
  view(margin = 0): Box {
    const across = this.width / 2 / this.scale + margin;
    const down = this.height / 2 / this.scale + margin;
    return {
      left: this.x - across,
      top: this.y - down,
      right: this.x + across,
      bottom: this.y + down,
    };
  }
}

export function contains(box: Box, { x, y }: Point): boolean {
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}

export function overlaps(a: Box, b: Box): boolean {
  return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

export function boxOf(xy: readonly number[], margin = 0): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (let i = 0; i + 1 < xy.length; i += 2) {
    box.left = Math.min(box.left, xy[i] - margin);
    box.right = Math.max(box.right, xy[i] + margin);
    box.top = Math.min(box.top, xy[i + 1] - margin);
    box.bottom = Math.max(box.bottom, xy[i + 1] + margin);
  }
  return box;
}

export function ahead(from: Point, heading: number, distance: number): Point {
  return { x: from.x + Math.cos(heading) * distance, y: from.y + Math.sin(heading) * distance };
}

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
export const bearing = (from: Point, to: Point): number => Math.atan2(to.y - from.y, to.x - from.x);
