export interface IdHistory {
  highestUsed: number;
  isLanded: (id: string) => boolean;
}
