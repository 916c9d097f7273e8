export function fare(km) {
  return Math.min(km, 10) * 3 + Math.max(km - 10, 0) * 2;
}
