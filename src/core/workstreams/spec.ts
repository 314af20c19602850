import type { AdapterCapability } from '../capabilities.ts'

export const SPEC_EXTENSION = /\.(md|markdown)$/i

/** One Markdown file or one feature's folder, which becomes one workstream. */
export interface Spec {
  /** The file's name without its extension, or the folder's. */
  id: string
  /** The file that has its frontmatter, from the specs folder. */
  file: string
  title: string
  /** The Markdown after the frontmatter. */
  body: string
  requiredCapabilities: AdapterCapability[]
  /** The agent type that it asks for, in place of the run's. */
  adapter?: string
  /** The ids of the specs that must be merged first. */
  dependsOn: string[]
  /** A command that must pass on the merged result. */
  verify?: string
}

export interface SpecProblem {
  file: string
  message: string
}

/** A folder of specs. Nothing starts while it has a problem; a warning stops nothing. */
export interface SpecSet {
  /** Those that could be read, each after the ones that it depends on. */
  specs: Spec[]
  problems: SpecProblem[]
  warnings: SpecProblem[]
}

export const describeProblem = ({ file, message }: SpecProblem): string => `${file}: ${message}`
