import { SPEC_EXTENSION, type Spec, type SpecProblem } from './spec.ts'

/** People name a spec by its id or its file, in any case. */
const keyOf = (name: string) =>
  name
    .trim()
    .replace(/^\.[\\/]/, '')
    .replace(SPEC_EXTENSION, '')
    .normalize()
    .toLowerCase()

/**
 * Turns the names in `dependsOn` into ids, and puts each spec after those that it depends on.
 * `unread` name the specs that are finished or have a problem of their own, so that depending on one is no problem.
 */
export function linkSpecs(parsed: Spec[], unread: string[] = []): { specs: Spec[]; problems: SpecProblem[] } {
  const problems: SpecProblem[] = []
  const byKey = new Map<string, Spec>()
  for (const spec of parsed) {
    const twin = byKey.get(keyOf(spec.id))
    if (twin) problems.push({ file: spec.file, message: `It has the same id as ${twin.file}. Rename one of them.` })
    else byKey.set(keyOf(spec.id), spec)
  }
  const excused = new Set(unread.map(keyOf))

  function needsOf({ file, dependsOn }: Spec): Spec[] {
    const names = dependsOn.flatMap((name) => (byKey.has(keyOf(name)) ? [name] : name.split(/[,;]/)))
    for (const name of names.map((each) => each.trim())) {
      if (name === '' || byKey.has(keyOf(name)) || excused.has(keyOf(name))) continue
      problems.push({ file, message: `It depends on “${name}”, and the folder has no such spec. Check the name.` })
    }
    return [...new Set(names.flatMap((name) => byKey.get(keyOf(name)) ?? []))]
  }

  const placed = new Map<string, Spec>()
  function place(spec: Spec, path: string[]): void {
    if (placed.has(spec.id)) return
    if (path.includes(spec.id)) {
      const cycle = [...path.slice(path.indexOf(spec.id)), spec.id].join(' → ')
      problems.push({ file: spec.file, message: `Its dependencies form a cycle: ${cycle}. Remove one of them.` })
      return
    }
    const needs = needsOf(spec)
    for (const needed of needs) place(needed, [...path, spec.id])
    placed.set(spec.id, { ...spec, dependsOn: needs.map(({ id }) => id) })
  }
  for (const spec of byKey.values()) place(spec, [])
  return { specs: [...placed.values()], problems }
}
