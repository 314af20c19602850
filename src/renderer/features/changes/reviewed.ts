import { bridge } from '../../state/bridge.ts'

/** Tells the host that the user has reviewed a session's work, which takes it out of the inbox. */
export function reportReviewed(session: string): void {
  void bridge.markReviewed({ session })
}
