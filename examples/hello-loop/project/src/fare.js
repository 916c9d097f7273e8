export function fare(km) {
  return km * 3;
}
