# What `cmake --install` and CPack's .deb hold. Shaders, presets and the demo are inside the program.
# So is the window's icon, sandreel.bmp: the SVG at 64x64, with its transparency.
include(GNUInstallDirs)

configure_file(${CMAKE_CURRENT_LIST_DIR}/sandreel.1.in sandreel.1 @ONLY)
set_target_properties(sandreel PROPERTIES INSTALL_RPATH_USE_LINK_PATH TRUE)
install(TARGETS sandreel)
install(FILES ${PROJECT_BINARY_DIR}/sandreel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/sandreel.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/sandreel.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES third_party/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/third_party)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES TRUE)
set(CPACK_PACKAGE_CONTACT "The sandreel project")
set(CPACK_PACKAGE_DESCRIPTION "Colliding grains, or a flock of boids, are driven by forces into the picture of
each frame, with the sound in sync. The physics can be tuned as it plays, and
the result recorded.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS TRUE)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libgl1) # SDL loads it at run time, so no tool can see the need
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "xdg-desktop-portal, yt-dlp")
include(CPack)
