// What cannot wait for the modules, which a browser does not load from a file: address.

try {
  // The site's own switch between light and dark.
  const theme = localStorage.getItem("theme");
  if (theme === "light" || theme === "dark") document.documentElement.style.colorScheme = theme;
} catch {
  // Storage may be switched off.
}

if (location.protocol === "file:") {
  addEventListener("DOMContentLoaded", () => {
    document.getElementById("status").textContent =
      "A browser runs this page only from a web server. Run `make serve`, and open the address shown.";
  });
}
