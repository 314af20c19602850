export function ImportOffer() {
  return null
}
