// Moving about the hyperbolic plane. Points stay in polar form, and are carried into the view by formulas that do not
// cancel. Composing Möbius maps on disk coordinates would lose a point at radius 30 entirely.

/** The distance from the origin, and the direction. */
export type Polar = readonly [radius: number, angle: number];

/** The point in the middle of the disk, and the direction on the screen in which the origin lies behind it. */
export interface DiskView {
  readonly centre: Polar;
  readonly turn: number;
}

export const WHOLE_DISK: DiskView = { centre: [0, 0], turn: 0 };
/** A drag from the very rim would jump without bound. */
const LAST_GRIP = 0.97;
const MAX_RADIUS = 32;

/** Each point's e^r, and the sine and the cosine of half its angle. */
export function preparePoints(polar: ArrayLike<number>): Float64Array {
  const prepared = new Float64Array(1.5 * polar.length);
  for (let row = 0; 2 * row < polar.length; row++)
    prepared.set(
      [Math.exp(polar[2 * row]), Math.sin(polar[2 * row + 1] / 2), Math.cos(polar[2 * row + 1] / 2)],
      3 * row,
    );
  return prepared;
}

/**
 * Each point's place in the unit disk, x and y in turn, and the cosh of its distance from the centre. With Δ the angle
 * from the centre's, a point lies on the hyperboloid at t = cosh(r - r₀) + 2 sinh r sinh r₀ sin²(Δ/2),
 * x = sinh(r - r₀) - 2 sinh r cosh r₀ sin²(Δ/2) and y = sinh r sin Δ.
 */
export function viewPoints(prepared: Float64Array, { centre, turn }: DiskView) {
  const [grown0, sin0, cos0] = preparePoints(centre);
  const [sinh0, cosh0] = [Math.sinh(centre[0]), Math.cosh(centre[0])];
  const [cosTurn, sinTurn] = [Math.cos(turn), Math.sin(turn)];
  const coshes = new Float32Array(prepared.length / 3);
  const places = new Float64Array(2 * coshes.length);
  for (let row = 0; row < coshes.length; row++) {
    const grown = prepared[3 * row];
    const sin = prepared[3 * row + 1] * cos0 - prepared[3 * row + 2] * sin0;
    const cos = prepared[3 * row + 2] * cos0 + prepared[3 * row + 1] * sin0;
    const across = (grown - 1 / grown) * sin;
    const ratio = grown / grown0;
    const t = (ratio + 1 / ratio) / 2 + across * sin * sinh0;
    const x = ((ratio - 1 / ratio) / 2 - across * sin * cosh0) / (1 + t);
    const y = (across * cos) / (1 + t);
    places[2 * row] = x * cosTurn - y * sinTurn;
    places[2 * row + 1] = x * sinTurn + y * cosTurn;
    coshes[row] = t;
  }
  return { places, coshes };
}

function bearing(point: Polar, view: DiskView): { direction: number; distance: number } {
  const { places, coshes } = viewPoints(preparePoints(point), view);
  const size = Math.hypot(places[0], places[1]);
  return {
    direction: Math.atan2(places[1], places[0]),
    distance: size < 0.9 ? 2 * Math.atanh(size) : Math.acosh(coshes[0]),
  };
}

/** Slides the view along the geodesic to a new centre, without turning it. */
export function centredOn(view: DiskView, centre: Polar): DiskView {
  const ahead = bearing(centre, view);
  if (ahead.distance < 1e-9) return view;
  const behind = bearing(view.centre, { centre, turn: 0 });
  return { centre, turn: (ahead.direction + Math.PI - behind.direction) % (2 * Math.PI) };
}

/** Slides the view by a distance in a direction of the screen. */
function slid(view: DiskView, direction: number, distance: number): DiskView {
  const [radius, angle] = view.centre;
  const outward = direction - view.turn;
  // sinh(r - d) + 2 sinh d cosh r cos²(α/2), which does not cancel on the way in.
  const x = Math.sinh(radius - distance) + 2 * Math.sinh(distance) * Math.cosh(radius) * Math.cos(outward / 2) ** 2;
  const y = Math.sinh(distance) * Math.sin(outward);
  const reached = Math.asinh(Math.hypot(x, y));
  return reached > MAX_RADIUS ? view : centredOn(view, [reached, angle + Math.atan2(y, x)]);
}

/** A share of the way to a point. */
export function toward(view: DiskView, point: Polar, share: number): DiskView {
  const { direction, distance } = bearing(point, view);
  return share >= 1 ? centredOn(view, point) : slid(view, direction, share * distance);
}

type Place = readonly [x: number, y: number];

/** The Möbius translation that takes one place of the disk to another. */
export function dragged(view: DiskView, from: Place, to: Place): DiskView {
  const [a, b] = [from, to].map((place) => place.map((value) => value * Math.min(1, LAST_GRIP / Math.hypot(...place))));
  const [squareA, squareB] = [a, b].map(([x, y]) => x * x + y * y);
  const [x, y] = [0, 1].map((axis) => (a[axis] * (1 - squareB) - b[axis] * (1 - squareA)) / (1 - squareA * squareB));
  return slid(view, Math.atan2(y, x), 2 * Math.atanh(Math.hypot(x, y)));
}
