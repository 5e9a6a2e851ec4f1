export const ModerationPage = () => null;
