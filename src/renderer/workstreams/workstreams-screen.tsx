export function WorkstreamsScreen() {
  return null
}
