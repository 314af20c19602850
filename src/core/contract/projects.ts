import { z } from 'zod'
import { MODES } from '../policy/request.ts'
import type { Places, ProjectCommands, ProjectView } from '../project.ts'
import { SANDBOX_CHOICES } from '../sandbox/choice.ts'
import { branchName, id, label, path, takes } from './operation.ts'

const command = z.string().max(10_000)

const defaults = z.strictObject({
  agent: id.optional(),
  accounts: z.record(id, label).optional(),
  model: label.optional(),
  effort: id.optional(),
  mode: z.enum(MODES).optional(),
  inWorktree: z.boolean(),
  base: branchName.optional(),
})

export const projectOperations = {
  /** Where a new session can work, in the project that holds a folder. Nothing is recorded. */
  findPlaces: takes({ folder: path }).gives<Places>(),
  /** Changes the project that holds a folder. What is left out stays as it is. */
  updateProject: takes({
    folder: path,
    name: label.optional(),
    listed: z.boolean().optional(),
    trusted: z.boolean().optional(),
    defaults: defaults.optional(),
    sandbox: z.enum(SANDBOX_CHOICES).nullable().optional(),
    mayRunUnconfined: z.boolean().optional(),
  }).gives<ProjectView>(),
  loadCommands: takes({ folder: path }).gives<ProjectCommands>(),
  /** What is left out stays as it is. */
  saveCommands: takes({
    folder: path,
    setup: command.optional(),
    copy: z.array(path).max(1000).optional(),
    run: command.optional(),
    verify: command.optional(),
  }).gives(),
}
