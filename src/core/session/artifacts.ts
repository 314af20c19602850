import type { Action, Observation } from '../transcript/tools.ts'

/** How far an artifact's action has come. */
export type ActionStage =
  /** Its closing tag has not arrived. */
  | 'streaming'
  | 'waiting'
  /** The intent, which is committed before anything is done. With nothing after it, the outcome is unknown. */
  | 'started'
  | 'ended'
  /** A server that is up, and goes on by itself. */
  | 'serving'
  | 'stopped'
  /** It was never begun, because of a failure before it or a stop. */
  | 'skipped'

/** What the log keeps of the artifacts that were carried out. `artifact` is a key of Signalbox's own. */
export type ArtifactRecord =
  /** It follows the line that opened the artifact, and so belongs to that line's message. */
  | { type: 'artifact-opened'; artifact: string; title: string }
  | { type: 'artifact-closed'; artifact: string }
  /** None of its actions is left to do. */
  | { type: 'artifact-settled'; artifact: string; stopped: boolean }
  | { type: 'action'; artifact: string; id: string; stage: ActionStage; action?: Action; observation?: Observation }
