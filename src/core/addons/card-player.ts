import type { StepItem } from '../transcript/item.ts'

/** An addon's cards, loaded with no window. The renderer's code makes it, and `signalbox addon test` uses it. */
export interface CardPlayer {
  /** Gives nothing for a step that none of them takes. Throws what a card throws, with its file and line. */
  draw(step: StepItem): { id: string; html: string } | undefined
  close(): void
}

/** Takes the address of the addon's compiled script. */
export type OpenCardPlayer = (url: string) => Promise<CardPlayer>
