import { z } from 'zod'
import { builderSettings } from '../settings.ts'
import { takes } from './operation.ts'

/** Where the builder's key comes from. The key itself never goes to the page. */
export interface BuilderStatus {
  /** The address in use, in full. */
  address?: string
  /** Set if a variable of the environment supplies the key. */
  keyVariable?: string
  keySaved: boolean
}

export const builderOperations = {
  builderStatus: takes({}).gives<BuilderStatus>(),
  configureBuilder: takes({ settings: builderSettings }).gives(),
  /** For the server at the present address. `null` forgets its key. */
  setBuilderKey: takes({ key: z.string().max(8192).nullable() }).gives(),
  /** Asks the server. */
  listBuilderModels: takes({}).gives<string[]>(),
}
