import { hasFlag, names, readOptions } from '../shell/options.ts'
import { resolvePath } from '../shell/paths.ts'
import { type Step, UNKNOWN } from '../shell/walk/scope.ts'
import { shown } from './places.ts'

const DISK_NAME =
  /^\/dev\/((s|h|v|xv)d[^/]*|(nvme|mmcblk|r?disk|md|dm-|loop|nbd|rbd|dasd|mtd|pmem|zd|mapper\/|block\/).*|(a?da|nvd)\d.*|root|k?mem|[*\uE000].*)$/
/** A logical volume is `/dev/GROUP/NAME`, as are these, which are no disks. */
const VOLUME = /^\/dev\/(?!(fd|pts|shm|tcp|udp|mqueue|input|snd|dri|bus|net|serial|usb|null)\/)[^/]+\/[^/]+$/
const WINDOWS_DISK = /^[\\/]{1,2}\.[\\/](physicaldrive\d|[a-z]:$)/i

const FORMATTER = /^(mkfs(\..+)?|mke2fs|mkswap|mkdosfs|mkntfs|mkexfatfs|newfs(_.+)?)$/
const ERASERS = names('shred blkdiscard nwipe wipe scrub pvcreate pvremove lvremove truncate')
const WINDOWS_ERASERS = names('format-volume clear-disk remove-partition diskpart')
/** Programs that erase only with one of these words among their arguments. */
const ERASING_WORD: ReadonlyMap<string, RegExp> = new Map(
  Object.entries({
    badblocks: /^-[a-z]*w/,
    cryptsetup: /^(luksFormat|luksErase|erase)$/,
    gpart: /^(destroy|delete|create)$/,
    gpt: /^(destroy|remove|create)$/,
    hdparm: /^--(security-erase|sanitize-(?!status)|trim-sector|write-sector)/,
    mdadm: /^(-C|--create|--zero-superblock)$/,
    nvme: /^(format|sanitize|write-zeroes|delete-ns)$/,
    parted: /^(mklabel|mktable|mkpart|mkfs|rm|resizepart)\b/,
    sgdisk: /^(-[a-z]*[Zzodn]|--(zap|clear|delete|new))/,
    wipefs: /^(-[a-z]*[ao]|--(all|offset))/,
    zpool: /^(create|labelclear)$/,
  }),
)
const PARTITIONERS = names('fdisk sfdisk gdisk cfdisk')
const PARTITION_QUERIES = '-l -d -s -J -V -F -x --list --dump --json --verify --list-free --show-size'
const DISKUTIL_ERASES =
  /^(erase(Disk|Volume)|reformat|(zero|random|partition)Disk|secureErase|delete(Container|Volume|VolumeGroup))$/i

export function filesystemFormat(step: Step): string | undefined {
  const disk = erasedDisk(step)
  return disk && `This command would format or overwrite ${disk}, destroying what is on it.`
}

/** Whether a step formats something that only a variable or another command's output names. */
export function formatsUnknownTarget(step: Step): boolean {
  return step.kind === 'command' && FORMATTER.test(step.program) && step.args.at(-1) === UNKNOWN
}

export function isDisk(operand: string, cwd: string): boolean {
  const path = resolvePath(cwd, operand)
  return DISK_NAME.test(path) || VOLUME.test(path) || WINDOWS_DISK.test(operand) || /\/physicaldrive\d+$/i.test(path)
}

function erasedDisk(step: Step): string | undefined {
  if (step.kind === 'write') return isDisk(step.path, '/') ? `the disk ${shown(step.path)}` : undefined
  if (step.kind !== 'command' || step.args.some((arg) => /^(--help|--dry-run|--no-act|-whatif)$/i.test(arg)))
    return undefined
  const { program, args, cwd } = step
  if (WINDOWS_ERASERS.has(program)) return 'a disk'
  if (program === 'format' && args.some((arg) => /^[a-z]:[\\/]?$/i.test(arg))) return 'a disk'
  if (program === 'diskutil' && args.slice(0, 3).some((arg) => DISKUTIL_ERASES.test(arg))) return 'a disk'
  if ((program === 'asr' && args.includes('--erase')) || (program === 'zpool' && args[0] === 'destroy')) return 'a disk'
  const disk = overwritten(program, args).find((operand) => isDisk(operand, cwd))
  return disk && `the disk ${shown(disk)}`
}

/** The arguments that a command overwrites if they are disks. */
function overwritten(program: string, args: string[]): string[] {
  const options = readOptions(args)
  if (/^(g?dd|dcfldd|dc3dd)$/.test(program))
    return args.filter((arg) => arg.startsWith('of=')).map((arg) => arg.slice(3))
  if (program === 'ddrescue') return options.operands.slice(1, 2)
  if (/^(wipefs|mke2fs|mkfs\.ext\d)$/.test(program) && hasFlag(options, '-n')) return []
  if (PARTITIONERS.has(program)) return hasFlag(options, PARTITION_QUERIES) ? [] : args
  const word = ERASING_WORD.get(program)
  return FORMATTER.test(program) || ERASERS.has(program) || args.some((arg) => word?.test(arg)) ? args : []
}
