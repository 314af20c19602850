/** The values of `signalbox/visualizers`. Main cannot load the window's code, so a test holds this list to it. */
export const VISUALIZER_EXPORTS = [
  'CodeBlock',
  'DiffView',
  'FilePathChip',
  'KeyValueGrid',
  'OutputPane',
  'defineVisualizer',
]

/** Word for word what the window says of such an entry, so that the Addons page shows it once. */
export const NO_ENTRY =
  'Its window code must export a default function register(api), or slots with "conversation.event.visualizers".'
