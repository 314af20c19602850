import type { ComponentType, ReactNode } from 'react'
import type { StepState } from '#core/transcript/item.ts'
import type { ActionKind, Events, ObservationKind } from './events.ts'

export interface BodyProps<A extends string = string, O extends string = string> extends Events<A, O> {
  state: StepState
  /** The end of what a running step has printed so far. */
  progress?: string
  /** The steps that happened inside this one. If a body does not place them, they are drawn below it. */
  children?: ReactNode
}

export interface Visualizer<A extends string = string, O extends string = string> {
  id: string
  /** A list that is left out accepts every kind. One of the two must be given. */
  actionKinds?: readonly A[]
  observationKinds?: readonly O[]
  /** The highest is asked first. 0 by default, as for every built-in. */
  priority?: number
  /** Whether to draw this step, which is of the right kinds. */
  matches?: (events: Events<A, O>) => boolean
  Body: ComponentType<BodyProps<A, O>>
}

/** Types `matches` and `Body` by the kinds that are listed. */
export function defineVisualizer<A extends ActionKind = string, O extends ObservationKind = string>(
  visualizer: Visualizer<A, O>,
): Visualizer {
  // The dispatcher hands a visualizer no kinds but those that it lists.
  return visualizer as unknown as Visualizer
}

/** What an addon's `register` is given. */
export interface AddonApi {
  /** Returns the function that undoes it. Unloading the addon undoes it too. */
  registerToolVisualizer<A extends ActionKind = string, O extends ObservationKind = string>(
    visualizer: Visualizer<A, O>,
  ): () => void
}
