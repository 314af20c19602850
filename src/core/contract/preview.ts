import { z } from 'zod'
import { takes } from './operation.ts'

/** An element that the user has pointed at. The page describes it, so none of this is trusted. */
export interface PickedElement {
  /** It and its nearest ancestors, as in `main > form.cart > button#pay`. */
  path: string
  /** The start of its markup. */
  html: string
}

/** A key that was pressed in a preview, where the window's own page cannot hear it. */
export interface PreviewKey {
  key: string
  code: string
  ctrlKey: boolean
  shiftKey: boolean
  altKey: boolean
}

/** The id of a preview's web contents. Only those of the calling window are found. */
const page = z.int().positive()

/** The desktop answers these. */
export const previewOperations = {
  /** Gives what the preview shows, as a `data:` URL that a model takes. */
  capturePreview: takes({ page }).gives<string>(),
  /** Answers when the user has clicked an element of the preview, or with `null` when that is called off. */
  pickElement: takes({ page }).gives<PickedElement | null>(),
  cancelPick: takes({ page }).gives(),
}
