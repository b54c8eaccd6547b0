export const Platform = {};

/** A Linux desktop, or an Android phone. On both, "Mod" is Ctrl. */
export function setPlatform(mobile) {
  const desktop = { isDesktop: !mobile, isDesktopApp: !mobile, isLinux: !mobile };
  const phone = { isMobile: mobile, isMobileApp: mobile, isPhone: mobile, isAndroidApp: mobile };
  const otherPlatforms = { isIosApp: false, isTablet: false, isMacOS: false, isWin: false, isSafari: false };
  Object.assign(Platform, desktop, phone, otherPlatforms);
}
