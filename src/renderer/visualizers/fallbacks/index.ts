import type { Registration } from '../registry.ts'
import { json } from './json.tsx'
import { markdown } from './markdown.tsx'
import { skill } from './skill.tsx'

/** The core's own bodies. They are in no registry, and come in this order after every visualizer. */
export const FALLBACKS = [skill, markdown, json].map(
  (visualizer): Registration => ({ visualizer, origin: 'core', key: visualizer.id }),
)
