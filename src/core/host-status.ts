import { joinWords } from './command-words.ts'
import type { NodeOffer, SetUpProgress } from './contract/hosts.ts'
import type { HostSettings } from './settings.ts'

export const OUTDATED = 'Another build of Signalbox runs there. It is replaced once it is idle.'

const STEPS: Record<SetUpProgress['step'], string> = {
  'download-node': 'Downloading Node',
  'upload-node': 'Uploading Node',
  'upload-host': 'Uploading Signalbox',
}

export function describeProgress({ step, bytes, bytesDone }: SetUpProgress): string {
  return `${STEPS[step]}, ${Math.floor((100 * bytesDone) / bytes)}% of ${(bytes / 1e6).toFixed(1)} MB`
}

export function describeNodeOffer({ source, platform }: NodeOffer): string {
  return `Signalbox can fetch the build for ${platform} from ${source}, check it against its published sum, and put it in its own folder there.`
}

/** How a host is reached, as one would type it. */
export const describeRoute = ({ ssh, command = [] }: HostSettings): string => joinWords(ssh ? ['ssh', ...ssh] : command)
