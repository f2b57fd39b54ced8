"""The style sheet for Qt's own widgets. Widgets pick a look through their `role` property."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from tdsim.ui.theme import theme
from tdsim.ui.theme.theme import px

Widget = TypeVar("Widget", bound=QWidget)


def with_role(widget: Widget, role: str) -> Widget:
    widget.setProperty("role", role)
    return widget


class _Follower(QObject):
    """Ties a restyling function's life to a widget's, as Qt does only for methods."""

    def __init__(self, owner: QObject, restyle: Callable[[], object]) -> None:
        super().__init__(owner)
        self._restyle = restyle
        theme.changed.connect(self._follow)

    def _follow(self) -> None:
        self._restyle()


def follow_theme(owner: QObject, restyle: Callable[[], object]) -> None:
    """Call `restyle` now, and whenever the theme changes for as long as `owner` lives."""
    _Follower(owner, restyle)
    restyle()


def apply_style(window: Widget) -> Widget:
    """Keep a window, and all in it, in the theme's style."""
    follow_theme(window, lambda: window.setStyleSheet(_sheet()))
    return window


def colour_application() -> None:
    """For what no style sheet covers, such as Qt's own dialogs."""
    if QApplication.palette() != (wanted := _palette()):
        QApplication.setPalette(wanted)


def _palette() -> QPalette:
    colours, role = theme.palette(), QPalette.ColorRole
    made = QPalette(QColor(colours.card), QColor(colours.page))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colours.ink),
        ((role.Base, role.ToolTipBase, role.HighlightedText), colours.card),
        ((role.AlternateBase,), colours.page),
        ((role.Highlight, role.Link, role.Accent), colours.accent),
        ((role.PlaceholderText,), colours.muted),
    ):
        for each in roles:
            made.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.axis))
    return made


def table_sheet() -> str:
    c = theme.palette()
    return f"""
    QTableView {{
        background: {c.card}; border: 1px solid {c.border}; gridline-color: {c.border};
        selection-background-color: {theme.faint(c.accent, 0.22)}; selection-color: {c.ink}; }}
    QTableView:focus {{ border-color: {c.accent}; }}
    QHeaderView {{ background: {c.card}; font-size: {px(theme.SMALL)}px; }}
    QHeaderView::section, QTableCornerButton::section {{
        background: {c.page}; color: {c.muted}; border: none; padding: {px(3)}px; }}
    QLineEdit {{ border-radius: 0; padding: 0; }}
    """


def _sheet() -> str:
    c = theme.palette()
    hover = theme.faint(c.accent, 0.1)
    box = f"background: {c.card}; border: 1px solid {c.border}; border-radius: {px(6)}px;"
    return f"""
    * {{ font-family: "{theme.text_family()}"; font-size: {px(theme.BODY)}px; color: {c.ink}; }}
    *:disabled {{ color: {c.axis}; }}
    QDialog {{ background: {c.card}; }}
    QToolTip {{ {box} padding: {px(4)}px; font-size: {px(theme.SMALL)}px; }}
    [role="card"] {{ {box} border-radius: {px(theme.CORNER)}px; }}
    [role="header"] {{ background: {c.card}; border-bottom: 1px solid {c.border}; }}
    [role="footer"] {{ background: {c.card}; border-top: 1px solid {c.border}; }}
    [role="title"] {{ font-size: {px(theme.TITLE)}px; font-weight: bold; }}
    [role="heading"] {{ font-size: {px(theme.TITLE + 3)}px; font-weight: bold; }}
    [role="headline"] {{ font-size: {px(theme.HEADLINE)}px; font-weight: bold; }}
    [role="slide-title"] {{ font-size: {px(theme.SLIDE_TITLE)}px; font-weight: bold; }}
    [role="note"] {{ font-size: {px(theme.SMALL)}px; color: {c.muted}; }}
    [role="toast"] {{
        background: {c.ink}; color: {c.card}; border-radius: {px(8)}px; padding: {px(11)}px; }}
    [role="veil"] {{
        background: #d8{c.page[1:]}; font-size: {px(theme.HEADLINE)}px; padding: {px(40)}px; }}
    [role="warning"] {{ font-size: {px(theme.SMALL)}px; color: {c.warning}; }}

    QPushButton {{ {box} padding: {px(8)}px {px(13)}px; outline: none; }}
    QPushButton:hover, QPushButton:checked {{ background: {hover}; }}
    QPushButton:pressed {{ background: {theme.faint(c.accent, 0.25)}; }}
    QPushButton[role="primary"] {{
        background: {c.accent}; border-color: {c.accent}; color: {c.card}; font-weight: bold; }}
    QPushButton[role="primary"]:disabled {{ background: {c.axis}; border-color: {c.axis}; }}
    QPushButton[role="link"], QPushButton[role="quiet"] {{
        background: transparent; border-color: transparent; padding: {px(2)}px {px(5)}px;
        font-size: {px(theme.SMALL)}px; color: {c.muted}; }}
    QPushButton[role="link"] {{ color: {c.accent}; font-size: {px(theme.BODY - 1)}px; }}
    QPushButton[role="link"]:disabled, QPushButton[role="quiet"]:disabled {{ color: {c.axis}; }}
    QPushButton[role="link"]:hover, QPushButton[role="quiet"]:hover {{ background: {hover}; }}
    QPushButton[role="quiet"]:checked {{
        background: {theme.faint(c.accent, 0.15)}; color: {c.accent}; }}
    QPushButton[role="round"] {{
        border-color: {c.axis}; border-radius: {px(7)}px; padding: 0; color: {c.muted};
        min-width: {px(14)}px; max-width: {px(14)}px; min-height: {px(14)}px;
        max-height: {px(14)}px; font-size: {px(theme.SMALL - 1)}px; }}
    QPushButton[role="pill"] {{
        background: transparent; border-color: transparent; padding: {px(3)}px {px(8)}px;
        font-size: {px(theme.BODY - 1)}px; color: {c.muted}; }}
    QPushButton[role="pill"]:hover {{ background: {c.card}; }}
    QPushButton[role="pill"]:checked {{ background: {c.accent}; color: {c.card}; }}
    QPushButton[role="segment"] {{ padding: {px(5)}px {px(2)}px; font-size: {px(theme.SMALL)}px; }}
    QPushButton[role="segment"]:checked {{
        background: {c.accent}; border-color: {c.accent}; color: {c.card}; }}
    QPushButton[role="tab"] {{
        background: transparent; border: none; border-bottom: {px(4)}px solid transparent;
        border-radius: 0; padding: {px(10)}px {px(14)}px {px(7)}px; color: {c.muted};
        font-size: {px(theme.TITLE)}px; font-weight: bold; }}
    QPushButton[role="tab"]:checked {{ color: {c.accent}; border-color: {c.accent}; }}
    QPushButton[role="tab"]:hover, QPushButton[role="tab"]:focus {{ background: {hover}; }}
    QPushButton:focus, QPushButton[role]:focus {{ border-color: {c.ink}; }}

    QLineEdit {{ {box} padding: {px(3)}px {px(2)}px; }}
    QLineEdit:disabled {{ color: {c.muted}; }}
    QComboBox {{ {box} padding: {px(4)}px {px(24)}px {px(4)}px {px(8)}px; combobox-popup: 0; }}
    QComboBox::drop-down {{ border: none; width: 0; }}
    QLineEdit:focus, QComboBox:focus {{ border-color: {c.accent}; }}
    QComboBox QAbstractItemView {{
        background: {c.card}; border: 1px solid {c.border}; outline: none;
        selection-background-color: {c.accent}; selection-color: {c.card}; }}
    QCheckBox::indicator {{
        {box} border-color: {c.muted}; border-radius: {px(3)}px;
        width: {px(14)}px; height: {px(14)}px; }}
    QCheckBox::indicator:checked {{ background: {c.accent}; border-color: {c.accent}; }}
    QPlainTextEdit, QTextBrowser {{ {box} }}
    QProgressBar {{
        background: {c.border}; border: none; border-radius: {px(3)}px;
        min-height: {px(8)}px; max-height: {px(8)}px; }}
    QProgressBar::chunk {{ background: {c.accent}; border-radius: {px(3)}px; }}

    QMenuBar {{ background: transparent; }}
    QMenuBar::item {{ padding: {px(7)}px {px(11)}px; color: {c.muted}; }}
    QMenuBar::item:selected {{ background: {hover}; border-radius: {px(6)}px; }}
    QMenu {{ background: {c.card}; border: 1px solid {c.border}; padding: {px(4)}px; }}
    QMenu::item {{ padding: {px(5)}px {px(22)}px {px(5)}px {px(12)}px; }}
    QMenu::item:selected {{ background: {theme.faint(c.accent, 0.2)}; }}
    QMenu::separator {{ height: 1px; background: {c.border}; margin: {px(4)}px; }}

    QScrollArea, QScrollArea > QWidget > QWidget {{ background: transparent; border: none; }}
    QScrollBar {{ background: transparent; border: none; }}
    QScrollBar:vertical {{ width: {px(11)}px; margin-left: {px(4)}px; }}
    QScrollBar:horizontal {{ height: {px(11)}px; margin-top: {px(4)}px; }}
    QScrollBar::handle {{
        background: {c.axis}; border-radius: {px(3)}px; min-height: {px(30)}px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
    """
