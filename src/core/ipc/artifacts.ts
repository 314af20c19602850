export const artifactOperations = {}

export type ArtifactEvents = Record<never, never>
