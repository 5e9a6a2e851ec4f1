export const TournamentPage = () => null;
