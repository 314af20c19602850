import { access, constants, stat } from 'node:fs/promises'
import { fail, ok, type Result } from '#core/result.ts'

// A failed spawn says ENOENT or EACCES without saying of what, so folder and program are checked beforehand.

export async function checkFolder(folder: string): Promise<Result<void>> {
  try {
    if (!(await stat(folder)).isDirectory()) return fail(`${folder} is not a folder. Choose a folder.`)
    await access(folder, constants.X_OK)
    return ok()
  } catch (error) {
    return isMissing(error)
      ? fail(`The folder ${folder} does not exist. Restore it, or choose another folder.`)
      : fail(`The folder ${folder} cannot be opened. Check its permissions.`)
  }
}

export async function checkProgram(file: string): Promise<Result<void>> {
  try {
    if (!(await stat(file)).isFile()) return fail(`${file} is not a program. Set the path of the program itself.`)
    await access(file, constants.X_OK)
    return ok()
  } catch (error) {
    return isMissing(error)
      ? fail(`${file} does not exist. Install the agent, or set its path.`)
      : fail(`${file} is not executable. Check its permissions (chmod +x).`)
  }
}

function isMissing(error: unknown): boolean {
  return error instanceof Error && 'code' in error && (error.code === 'ENOENT' || error.code === 'ENOTDIR')
}
