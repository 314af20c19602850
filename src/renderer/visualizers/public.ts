// All that an addon may import, as `signalbox/visualizers`. Users write against these names, so they stay stable.
export type { StepState } from '#core/transcript/item.ts'
export type { ContentPart, FileChange, Todo } from '#core/transcript/tools.ts'
export { type AddonApi, type BodyProps, defineVisualizer, type Visualizer } from './define.ts'
export type {
  ActionEvent,
  ActionKind,
  ActionOf,
  Events,
  ObservationEvent,
  ObservationKind,
  ObservationOf,
} from './events.ts'
export { CodeBlock, type CodeBlockProps } from './primitives/code-block.tsx'
export { DiffView, type DiffViewProps } from './primitives/diff/diff-view.tsx'
export { FilePathChip, type FilePathChipProps } from './primitives/file-path-chip.tsx'
export { KeyValueGrid, type KeyValueGridProps } from './primitives/key-value-grid.tsx'
export { OutputPane, type OutputPaneProps } from './primitives/output-pane.tsx'
