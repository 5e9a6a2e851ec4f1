export const TournamentsPage = () => null;
