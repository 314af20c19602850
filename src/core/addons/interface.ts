/** The values of `signalbox/visualizers`. Main cannot load the window's code, so a test holds this list to it. */
export const VISUALIZER_EXPORTS = [
  'CodeBlock',
  'DiffView',
  'FilePathChip',
  'KeyValueGrid',
  'OutputPane',
  'defineVisualizer',
]

export const SLOT = 'conversation.event.visualizers'

/** Main and the window report this error in the same words, so that the Addons page shows it once. */
export const NO_ENTRY = `Its window code must export a default function register(api), or slots with "${SLOT}".`
