/** How a tool's work went. A command that exits with an error has `failed`. */
export type Outcome = 'done' | 'failed' | 'denied'

export type Deed =
  | { do: 'read'; path: string }
  | { do: 'search'; text: string; folder: string }
  | { do: 'run'; args: string[]; why: string }
  | { do: 'edit'; path: string; from: string | RegExp; to: string }

/** A scene plays its steps in order, until one of them leads to another scene. */
export type Step<Scene> =
  | { do: 'say' | 'think'; text: string }
  /** How many of the tasks are finished. */
  | { do: 'plan'; finished: number }
  | { do: 'go'; to: Scene }
  | (Deed & { if?: Partial<Record<Outcome, Scene>> })
