export function openFind(_session: string): void {}
